"""The fine structure of the spectrum: how clear and steady its tones are."""

from collections.abc import Iterator

import numpy as np

from ...arrays import Floats
from ..spectrum import MEL_FILTERS, POWER_FLOOR, Spectrum
from .bands import OCTAVES, pooled

LAGS = (1, 2, 4, 8, 16)


def describe(spectrum: Spectrum) -> Iterator[Floats]:
    log_power = np.log(spectrum.power + POWER_FLOOR)
    peakiness = pooled(spectrum.log_mel - log_power @ MEL_FILTERS, 20)
    yield np.log(peakiness.mean(axis=1).clip(0) + 0.02)
    yield np.log(peakiness.std(axis=1) + 0.01)
    ripple = _ripple(log_power)
    for octave in OCTAVES:
        yield _contrast(log_power[..., octave])
        yield np.log(1.001 - _steadiness(spectrum.magnitude[..., octave]))
        yield _steadiness(ripple[..., octave])
        yield _depth(ripple[..., octave])


def _ripple(log_power: Floats) -> Floats:
    """What is left of each bin after taking away the mean of the eight around it."""
    sums = np.pad(log_power, [(0, 0), (0, 0), (4, 3)], "edge")
    for step in (1, 2, 4):
        sums = sums[..., step:] + sums[..., :-step]
    return log_power - sums / 8


def _contrast(log_power: Floats) -> Floats:
    """The peaks and valleys of a band, against each other and its median."""
    ordered = np.sort(log_power)
    width = ordered.shape[-1]
    tenth = max(width // 10, 1)
    valley, peak = ordered[..., tenth // 2], ordered[..., -1 - tenth // 2]
    median = ordered[..., width // 2]
    means = [v.mean(axis=1) for v in (peak - median, median - valley, valley, peak)]
    return np.column_stack([*means, np.log((peak - valley).std(axis=1) + 0.01)])


def _steadiness(band: Floats) -> Floats:
    """The mean cosine between frames at each of `LAGS`."""
    unit = band * ((np.vecdot(band, band) + POWER_FLOOR * band.shape[-1]) ** -0.5)[..., None]
    flat, width = unit.reshape(len(unit), -1), band.shape[-1]
    return np.column_stack(
        [
            np.vecdot(flat[:, lag * width :], flat[:, : -lag * width]) / (band.shape[1] - lag)
            for lag in LAGS
        ]
    )


def _depth(ripple: Floats) -> Floats:
    """The power of the ripple, and of the part of it that lasts all excerpt long."""
    overall = np.vecdot(ripple, ripple).mean(axis=1) / ripple.shape[-1]
    lasting = np.square(ripple.mean(axis=1)).mean(axis=1)
    return np.column_stack([np.log(overall + 1e-3), np.log(lasting + 1e-3)])
