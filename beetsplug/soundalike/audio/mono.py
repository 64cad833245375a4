"""Decoded frames of any format, as mono samples at one rate."""

import gc
from collections.abc import Iterable, Iterator
from itertools import groupby

import av
import numpy as np
import soxr

from ..arrays import Floats
from .sources import Source
from .spectrum import SAMPLE_RATE

LOUDEST = 1e6


def read_mono(source: Source, start: float, seconds: float) -> Floats:
    """Return up to `seconds` of finite mono samples at `SAMPLE_RATE`."""
    parts = [np.empty(0, np.float32)]
    # A stream may change its format midway; each run is converted on its own.
    for (rate, _, _), run in groupby(_first(seconds, source.frames(start)), format_of):
        # One large frame converts several times faster than many small ones.
        joined = av.AudioFifo()
        for frame in run:
            frame.pts = None
            joined.write(frame)
        if whole := joined.read():
            parts.append(soxr.resample(_mixed(_stereo(whole)), rate, SAMPLE_RATE))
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
