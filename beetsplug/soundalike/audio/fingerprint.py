"""Bits that agree between encodings of one recording, and by chance between others."""

import numpy as np

from ..arrays import Floats

BINS = slice(4, 100)  # 90 Hz to 2 kHz, which every codec keeps.
BYTES = 71
FLOOR = 1e-2
COPY_DIFFERENCE = 0.25
CLOSE_DIFFERENCE = 0.08  # Less than a voice over the music makes.


def fingerprint(power: Floats) -> bytes:
    """Mark the pitches that stand out in each excerpt's spectra, against the other excerpts."""
    levels = np.log(power[..., BINS].mean(axis=1) + FLOOR)
    # Differences between neighbouring bins ignore fades, and between excerpts, EQ.
    slopes = levels[:, 2:] - levels[:, :-2]
    return np.packbits(slopes > np.median(slopes, axis=0)).tobytes()


def difference(first: bytes, second: bytes) -> float:
    """The share of bits that differ, which is about half for unrelated audio."""
    ours, theirs = int.from_bytes(first, "big"), int.from_bytes(second, "big")
    # Steady sound sets no bits, and such fingerprints prove nothing.
    bits = ours.bit_count() + theirs.bit_count()
    return (ours ^ theirs).bit_count() / bits if bits else 1
