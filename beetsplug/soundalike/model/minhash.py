"""Min-wise hashing (Shao III-B) of a track's set of quantised features."""

from functools import cache

import numpy as np

from ..arrays import Floats, Ints

HASHES = 256
BLOCK = 1024
BIN_EDGES = np.array([-0.84, -0.25, 0.25, 0.84])  # The fifths of a normal distribution.
BINS = len(BIN_EDGES) + 1


def quantise(features: Floats) -> Ints:
    """A track's set has one element a feature: that feature in that bin."""
    return sum((features > edge for edge in BIN_EDGES), BINS * np.arange(features.shape[1]))


def signatures(sets: Ints) -> Ints:
    """Return the least value of each hash function on each set, shape (sets, HASHES)."""
    table = _hash_functions(BINS * sets.shape[1])
    least = table[sets[:, 0]]
    for column in sets.T[1:]:
        np.minimum(least, table[column], out=least)
    return least


@cache
def _hash_functions(elements: int) -> Ints:
    """Each is a random permutation. NumPy keeps RandomState's stream stable."""
    rng = np.random.RandomState(0)
    return np.column_stack([rng.permutation(elements) for _ in range(HASHES)]).astype(np.uint16)


def resemblance(ours: Ints, theirs: Ints) -> Floats:
    """The share of matching components, which estimates the Jaccard index."""
    shares: Floats = np.array([np.count_nonzero(theirs == one, axis=1) for one in ours]) / HASHES
    return shares


def mean_resemblance(ours: Floats, theirs: Floats) -> Floats:
    """The mean over `ours`, from features. Counting their components once spares the pairs."""
    offsets = np.arange(HASHES, dtype=np.int32) * BINS * ours.shape[1]
    counts = np.bincount(
        (signatures(quantise(ours)) + offsets).ravel(), minlength=offsets[1] * HASHES
    )
    shares = (counts / (HASHES * len(ours))).astype(np.float32)
    blocks = (theirs[start : start + BLOCK] for start in range(0, len(theirs), BLOCK))
    return np.concatenate([shares[signatures(quantise(x)) + offsets].sum(axis=1) for x in blocks])
