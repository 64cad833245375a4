"""Min-wise hashing (Shao III-B) of a track's set of quantised features."""

import numpy as np

from ..arrays import Floats, Ints

HASHES = 256
BIN_EDGES = np.array([-0.84, -0.25, 0.25, 0.84])  # The fifths of a normal distribution.
BINS = len(BIN_EDGES) + 1


def quantise(features: Floats) -> Ints:
    """A track's set has one element a feature: that feature in that bin."""
    return np.searchsorted(BIN_EDGES, features) + BINS * np.arange(features.shape[1])


def signatures(sets: Ints) -> Ints:
    """Return the least value of each hash function on each set, shape (sets, HASHES)."""
    elements = np.arange(BINS * sets.shape[1], dtype=np.uint16)
    # A hash function is a random permutation. NumPy keeps RandomState's stream stable.
    rng = np.random.RandomState(0)
    table = np.column_stack([rng.permutation(elements) for _ in range(HASHES)])
    least = table[sets[:, 0]]
    for column in sets.T[1:]:
        np.minimum(least, table[column], out=least)
    return least


def resemblance(ours: Ints, theirs: Ints) -> Floats:
    """The share of matching components, which estimates the Jaccard index."""
    shares: Floats = np.array([np.count_nonzero(theirs == one, axis=1) for one in ours]) / HASHES
    return shares
