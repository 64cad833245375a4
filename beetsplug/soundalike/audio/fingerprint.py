"""Bits that agree between encodings of one recording, and by chance between others."""

import numpy as np

from .spectrum import Spectrum

BINS = slice(4, 100)  # 90 Hz to 2 kHz, which every codec keeps.
FLOOR = 1e-2


def fingerprint(spectrum: Spectrum) -> bytes:
    """Mark the pitches that stand out in each excerpt, against the other excerpts."""
    levels = np.log(spectrum.power[..., BINS].mean(axis=1) + FLOOR)
    # Differences between neighbouring bins ignore fades, and between excerpts, EQ.
    slopes = levels[:, 2:] - levels[:, :-2]
    return np.packbits(slopes > np.median(slopes, axis=0)).tobytes()
