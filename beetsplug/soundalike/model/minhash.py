"""Min-wise hashing (Shao III-B) of a track's quantised features, and of other sets."""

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


def signature_of(elements: Ints, hashes: int) -> Ints:
    """The signature of one set of any whole numbers, such as a listener's access pattern."""
    rng = np.random.RandomState(0)
    factors, offsets = rng.randint(0, 2**64, (2, hashes), np.uint64)
    least = np.full(hashes, 2**64 - 1, np.uint64)
    for start in range(0, len(elements), BLOCK):
        block = _scrambled(elements[start : start + BLOCK])
        np.minimum(least, (block[:, None] * (factors | 1) + offsets).min(axis=0), out=least)
    return least


def _scrambled(elements: Ints) -> Ints:
    """A linear hash alone would favour the ends of a run of consecutive numbers."""
    mixed = (elements.astype(np.uint64) + 1) * np.uint64(0x9E3779B97F4A7C15)
    return mixed ^ (mixed >> 32)
