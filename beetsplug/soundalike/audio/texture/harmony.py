"""Which intervals the music uses, whatever its key."""

from collections.abc import Iterator

import numpy as np

from ...arrays import Floats
from ..spectrum import FREQUENCIES, Spectrum

CHORD_LAG = 8


def _interval_basis() -> Floats:
    """Map bins to the DFT of the chroma, whose magnitudes ignore the key."""
    pitched = (FREQUENCIES > 150) & (FREQUENCIES < 3500)
    octaves = np.log2(FREQUENCIES.clip(1) / 440)
    angles = 2 * np.pi * np.outer(octaves, [0, 1, 2, 3, 4, 5, 6, 12])
    return np.asarray(np.exp(1j * angles) * pitched[:, None], np.complex64).view(np.float32)


INTERVAL_BASIS = _interval_basis()


def describe(spectrum: Spectrum) -> Iterator[Floats]:
    """The strength of each interval in the chords, in the scale, and in the changes."""
    sums = (spectrum.magnitude @ INTERVAL_BASIS).view(np.complex64)
    intervals = sums[..., 1:] / (sums[..., :1].real + 1e-6)
    changes = intervals[:, CHORD_LAG:] - intervals[:, :-CHORD_LAG]
    for values in (intervals, intervals.mean(axis=1, keepdims=True), changes):
        yield np.log(np.abs(values).mean(axis=1) + 1e-3)
