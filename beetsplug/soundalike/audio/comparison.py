"""Decode a little of two files, and tell whether they hold the same recording."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..arrays import Floats
from ..errors import UndecodableError
from . import Stored
from .decode import Decoder, open_decoder
from .decode.excerpts import LOUDEST, read_mono
from .spectrum import FRAME, HOP, MEL_FILTERS, SAMPLE_RATE, WINDOW

PROBES = 12  # Enough to meet a part that plays for a tenth of the track.
PROBE_SECONDS = 1.5
SLACK_SECONDS = 0.7  # Copies differ in their padding, and a seek lands on a whole packet.
SETTLING_SECONDS = 0.4  # After a seek, MP3 and Opus may take this long to give true levels.
STEPS = 4  # To a sample. Treble hardly correlates when two files are half a sample apart.
LEAST_CORRELATION = 0.5  # Poor encodings stay well above this, and other music below it.
SURE_CORRELATION = 0.998  # What differs is then 24 dB down, as between two decoders of one file.
QUIET_POWER = 10 ** (-50 / 10)  # Below this, a codec may keep little of the waveform.
BANDS = MEL_FILTERS[:, 1:28]  # 100 Hz to 4 kHz, which every codec keeps.
CELL_FRAMES = 8  # A codec smears sound over shorter times than this.
FLOOR = 10 ** (-25 / 10)  # What lies further below the mean may be a codec's noise.
MASKED = 10 ** (-15 / 10)  # A codec also hides noise this far below a loud band,
MASKED_BANDS = 2  # and this many bands to either side of it.
WORST_CELLS = 0.003  # This share is excused, so that one click does not decide.
MOST_DECIBELS = 2.1  # Copies reach about 1.7, and most versions with a quiet added part pass 2.5.


def is_copy_of(other: str, path: str, block: bool, stored: Stored) -> bool:
    """With `other` bound, this is a task for a worker."""
    with open_decoder(path, exact=True) as ours, open_decoder(other, exact=True) as theirs:
        probes = list(_probes(ours, theirs))
    shortest = (PROBE_SECONDS - 0.1) * SAMPLE_RATE
    if not all(shortest <= len(probe) <= len(around) for probe, around in probes):
        raise UndecodableError  # A file is damaged, or cut short.
    gain, matched, correlations = _gain(probes), [], []
    for probe, around in probes:
        match, correlation = _best_match(probe, gain * around)
        if correlation < LEAST_CORRELATION and min(probe.var(), match.var()) > QUIET_POWER:
            return False
        matched.append((probe, match))
        correlations.append(correlation)
    if min(correlations) > SURE_CORRELATION:
        return True
    first, second = (np.concatenate(list(map(_cells, side))) for side in zip(*matched, strict=True))
    return _level_difference(first, second) < MOST_DECIBELS


def _probes(ours: Decoder, theirs: Decoder) -> Iterator[tuple[Floats, Floats]]:
    """Yield short stretches of ours from start to end, each with a longer one of theirs."""
    longer = PROBE_SECONDS + 2 * SLACK_SECONDS
    last = max(min(decoder.seconds or decoder.measure() for decoder in (ours, theirs)) - longer, 0)
    for start in np.linspace(0, last, PROBES).tolist():
        early = start + SLACK_SECONDS - SETTLING_SECONDS
        probe = read_mono(ours, early, SETTLING_SECONDS + PROBE_SECONDS, _middle)
        around = read_mono(theirs, start, longer, _middle)
        yield probe[int(SETTLING_SECONDS * SAMPLE_RATE) :], around


def _middle(stereo: Floats) -> Floats:
    """The usual mix turns a channel over where the two cancel, which a mono copy cannot follow."""
    mono: Floats = np.nan_to_num(stereo).clip(-LOUDEST, LOUDEST).mean(axis=0)
    return mono


def _gain(probes: Sequence[tuple[Floats, Floats]]) -> float:
    """Roughly the factor that makes their file as loud as ours."""
    ours, theirs = (np.concatenate(side).std() for side in zip(*probes, strict=True))
    return float(ours / theirs) if theirs else 1


def _best_match(probe: Floats, around: Floats) -> tuple[Floats, float]:
    """Return the stretch of `around` that differs least from `probe`, and their correlation."""
    size, places = 1 << len(around).bit_length(), len(around) - len(probe) + 1
    cross = np.fft.rfft(around, size) * np.fft.rfft(probe, size).conj()
    # Some conversions turn the waveform upside down.
    fine = np.abs(np.fft.irfft(cross, STEPS * size)[: STEPS * places])
    products = STEPS * fine.reshape(places, STEPS).max(axis=1)
    sums = np.concatenate([[0], np.cumsum(np.square(around), dtype=float)])
    energies = sums[len(probe) :] - sums[:places]
    # Where a loop fades out, each round correlates as well. Only one is as loud too.
    best = int(np.argmin(energies - 2 * products))
    correlation = products[best] / np.sqrt(energies[best] * (probe @ probe) + 1e-9)
    return around[best : best + len(probe)], float(correlation)


def _cells(samples: Floats) -> Floats:
    """The power in each band over each fifth of a second, shape (cells, bands)."""
    frames = sliding_window_view(samples, FRAME)[::HOP]
    power = np.square(np.abs(np.fft.rfft(frames * WINDOW, norm="ortho"))) @ BANDS
    whole = len(power) // CELL_FRAMES
    cells: Floats = power[: whole * CELL_FRAMES].reshape(whole, CELL_FRAMES, -1).mean(axis=1)
    return cells


def _level_difference(first: Floats, second: Floats) -> float:
    """How many decibels the worst cells differ by, whatever the overall volume.

    A codec adds noise but keeps each cell's level. A voice or another instrument does not.
    """
    if not (first.any() and second.any()):
        return np.inf
    ours, theirs = first / first.mean(), second / second.mean()
    shared = np.pad(np.minimum(ours, theirs), [(0, 0), (MASKED_BANDS, MASKED_BANDS)])
    floor = FLOOR + MASKED * sliding_window_view(shared, 2 * MASKED_BANDS + 1, axis=1).max(axis=-1)
    decibels = 10 * np.log10((ours + floor) / (theirs + floor))
    return float(np.quantile(np.abs(decibels), 1 - WORST_CELLS))
