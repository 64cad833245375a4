"""Ways to group frequencies, shared by the descriptor families."""

from itertools import pairwise

import numpy as np

from ...arrays import Floats
from ..spectrum import FREQUENCIES

OCTAVE_EDGES = (40, 160, 320, 640, 1280, 2560, 5120, 7500, 10_500)
OCTAVES = [slice(*bins) for bins in pairwise(np.searchsorted(FREQUENCIES, OCTAVE_EDGES))]


def averaging(positions: Floats, edges: tuple[float, ...]) -> Floats:
    """Return the matrix that averages values at `positions` between `edges`."""
    inside = np.column_stack(
        [(low <= positions) & (positions < high) for low, high in pairwise(edges)]
    )
    return np.asarray(inside / inside.sum(axis=0), np.float32)


OCTAVE_MEANS = averaging(FREQUENCIES, OCTAVE_EDGES)


def pooled(values: Floats, bands: int) -> Floats:
    """Average the last axis down to `bands` values."""
    size = values.shape[-1] // bands
    means: Floats = values @ np.repeat(np.eye(bands, dtype=np.float32) / size, size, axis=0)
    return means
