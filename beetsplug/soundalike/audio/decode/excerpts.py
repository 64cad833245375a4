"""Choose and decode the 30 seconds that stand for a track."""

import gc
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

import av
import numpy as np
import soxr

from ...arrays import Floats
from ...errors import UndecodableError, UnusableAudioError
from ..spectrum import SAMPLE_RATE
from . import Decoder

COUNT = 6
EXCERPT_SECONDS = 5
TOTAL_SECONDS = COUNT * EXCERPT_SECONDS
SHORTEST_SECONDS = 3
PAPER_BLOCK_START = 60
SPARE_PLACES = 60
BLOCK = SAMPLE_RATE // 2  # Silence is dropped in blocks of this many samples.
SILENT_POWER = 10 ** (-80 / 10)
SILENT_BELOW_LOUDEST = 10 ** (-50 / 10)

LOUDEST = 1e6


class Excerpts(NamedTuple):
    samples: Floats
    """Shape (COUNT, samples), in the order of the track."""
    track_seconds: float


def read_excerpts(decoder: Decoder, *, block: bool = False) -> Excerpts:
    """Spread the excerpts over the track, or take Shao's `block` from 1:00 to 1:30."""
    seconds = decoder.seconds
    pieces = _read(decoder, seconds, block=block, trust_length=False)
    if pieces is None:
        seconds = decoder.measure()
        pieces = _read(decoder, seconds, block=block, trust_length=True) or []
    decoded_seconds = sum(map(len, pieces)) / SAMPLE_RATE
    if not decoded_seconds or decoded_seconds < SHORTEST_SECONDS < seconds - 1:
        raise UndecodableError
    if decoded_seconds < SHORTEST_SECONDS:
        raise UnusableAudioError(f"shorter than {SHORTEST_SECONDS} seconds")
    sound = _without_silence(pieces)[: TOTAL_SECONDS * SAMPLE_RATE]
    audible_seconds = len(sound) / SAMPLE_RATE
    if audible_seconds < 1:
        raise UnusableAudioError("silent")
    # A second or two of sound is looped, to leave no excerpt too short to describe.
    width = max(len(sound), SHORTEST_SECONDS * SAMPLE_RATE) // COUNT
    # Long silences do not count toward the length.
    audible_share = audible_seconds / decoded_seconds
    seconds *= audible_share if audible_share < 0.5 else 1
    return Excerpts(np.resize(sound, (COUNT, width)), seconds)


def _read(
    decoder: Decoder, seconds: float, *, block: bool, trust_length: bool
) -> list[Floats] | None:
    """Return the pieces in order, or None on finding that `seconds` is wrong."""
    if seconds <= TOTAL_SECONDS + 1:
        whole = read_mono(decoder, 0, TOTAL_SECONDS + 3)
        as_stated = abs(len(whole) / SAMPLE_RATE - seconds) < 1
        return [whole] if as_stated or trust_length else None
    pieces: dict[float, Floats] = {}
    for start in _places(seconds, block=block):
        if any(abs(start - other) < EXCERPT_SECONDS for other in pieces):
            continue
        pieces[start] = read_mono(decoder, start, EXCERPT_SECONDS)
        if len(pieces[start]) < (EXCERPT_SECONDS - 1) * SAMPLE_RATE and not trust_length:
            return None
        if len(pieces) >= COUNT and _enough(list(pieces.values())):
            break
    return [pieces[start] for start in sorted(pieces)]


def _places(seconds: float, *, block: bool) -> Iterator[float]:
    """Yield where to read: first the usual places, then spares in case of silence."""
    if block:
        first = int(min(PAPER_BLOCK_START, (seconds - TOTAL_SECONDS)))
        yield from range(first, first + TOTAL_SECONDS, EXCERPT_SECONDS)
    else:
        for i in range(COUNT):
            yield seconds * (i + 0.5) / COUNT - EXCERPT_SECONDS / 2
    golden_ratio = (5**0.5 - 1) / 2  # Its multiples cover a range evenly.
    for i in range(SPARE_PLACES):
        yield (i * golden_ratio % 1) * (seconds - EXCERPT_SECONDS)


def _enough(pieces: list[Floats]) -> bool:
    audible_seconds = sum(map(np.count_nonzero, _audible(pieces))) * BLOCK / SAMPLE_RATE
    return audible_seconds > TOTAL_SECONDS - EXCERPT_SECONDS / 2


def _blocks(piece: Floats) -> Floats:
    return piece[: len(piece) // BLOCK * BLOCK].reshape(-1, BLOCK)


def _audible(pieces: list[Floats]) -> list[np.ndarray]:
    centred = (blocks - blocks.mean(axis=1, keepdims=True) for blocks in map(_blocks, pieces))
    powers = [np.vecdot(blocks, blocks) / BLOCK for blocks in centred]
    loudest = max(float(power.max(initial=0)) for power in powers)
    return [p > max(SILENT_POWER, loudest * SILENT_BELOW_LOUDEST) for p in powers]


def _without_silence(pieces: list[Floats]) -> Floats:
    kept = [_blocks(p)[a] for p, a in zip(pieces, _audible(pieces), strict=True)]
    return np.concatenate(kept).ravel()


def read_mono(
    decoder: Decoder, start: float, seconds: float, mix: Callable[[Floats], Floats] | None = None
) -> Floats:
    """Return up to `seconds` of finite mono samples at `SAMPLE_RATE`. `mix` joins two channels."""
    parts = [np.empty(0, np.float32)]
    # A stream may change its format midway; each run is converted on its own.
    for (rate, _, _), run in groupby(_first(seconds, decoder.frames(start)), format_of):
        # One large frame converts several times faster than many small ones.
        joined = av.AudioFifo()
        for frame in run:
            frame.pts = None
            joined.write(frame)
        if whole := joined.read():
            parts.append(soxr.resample((mix or _mixed)(_stereo(whole)), rate, SAMPLE_RATE))
    return np.concatenate(parts)[: int(seconds * SAMPLE_RATE)]


def _first(seconds: float, frames: Iterable[av.AudioFrame]) -> Iterator[av.AudioFrame]:
    seconds += 0.01  # The resampler may round down.
    for frame in frames:
        yield frame
        seconds -= frame.samples / frame.sample_rate
        if seconds <= 0:
            return


def format_of(frame: av.AudioFrame) -> tuple[int, str, int]:
    return frame.sample_rate, frame.format.name, frame.layout.nb_channels


def _stereo(frame: av.AudioFrame) -> Floats:
    if format_of(frame)[1:] == ("s16", 2):  # CD audio, which this converts three times as fast.
        return np.multiply(frame.to_ndarray().reshape(-1, 2).T, 2**-15, dtype=np.float32, order="C")
    (converted,) = av.AudioResampler("fltp", "stereo").resample(frame)
    gc.collect(1)  # The resampler is left in a cycle, which holds on to many megabytes.
    return np.asarray(converted.to_ndarray(), np.float32)


def _mixed(stereo: Floats) -> Floats:
    left, right = stereo
    with np.errstate(over="ignore", invalid="ignore"):
        if not (energy := left @ left + right @ right) < LOUDEST**2:
            left, right = np.where(np.abs(stereo) < LOUDEST, stereo, 0)
            energy = left @ left + right @ right
    # Channels in opposite phase would cancel.
    mono: Floats = left - right if left @ right < -0.25 * energy else left + right
    mono *= 0.5
    return mono
