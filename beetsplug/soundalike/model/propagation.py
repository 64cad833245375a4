"""Spread known labels over the graph of nearest tracks."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array

from ..arrays import Floats, Ints
from .neighbours import nearest_points

CANDIDATES, NEIGHBOURS = 30, 10
SEARCHED_CELLS = 8
SOFTNESS = 0.2
HOPS = 3
DECAY = 0.5
FAINTEST = 0.005
FOLDS = 10
LEAST_EVIDENCE = 0.3
UNKNOWN = -1


class Guesses(NamedTuple):
    labels: Ints
    evidence: Floats
    """How much more of the best label reached each track than of all others."""

    def at(self, rows: NDArray[np.bool_]) -> "Guesses":
        return Guesses(self.labels[rows], self.evidence[rows])


def neighbourhoods(sound: Floats, hubness: Floats) -> csr_array:
    """Each row weighs a track's neighbours, and sums to 1."""
    near, lengths = nearest_points(sound, min(CANDIDATES, len(sound) - 1), cells=SEARCHED_CELLS)
    similarity = -(lengths**2 + hubness[near]) / 2
    best = np.argsort(-similarity)[:, :NEIGHBOURS]
    near, similarity = np.take_along_axis(near, best, 1), np.take_along_axis(similarity, best, 1)
    weights = np.exp((similarity - similarity[:, :1]) / SOFTNESS)
    weights /= weights.sum(axis=1, keepdims=True)
    starts = np.arange(len(sound) + 1) * near.shape[1]
    return csr_array((weights.ravel(), near.ravel(), starts), (len(sound),) * 2)


def propagate(graph: csr_array, labels: Ints) -> Guesses:
    """Known labels stay fixed, and fade with each unlabelled track that they pass through."""
    known = np.flatnonzero(labels != UNKNOWN)
    shape = len(labels), labels.max(initial=0) + 1
    fixed = csr_array((np.ones(len(known)), (known, labels[known])), shape)
    unknown = diags_array((labels == UNKNOWN).astype(float)) @ graph
    reached = unknown @ fixed
    for _ in range(HOPS - 1):
        reached.data[reached.data < FAINTEST] = 0
        reached.eliminate_zeros()
        reached = unknown @ (fixed + DECAY * reached)
    best = reached.max(axis=1).toarray().ravel()
    entries, guesses = reached.tocoo(), np.zeros(len(labels), int)
    winning = entries.data == best[entries.row]  # SciPy's argmax loops over the rows in Python.
    guesses[entries.row[winning]] = entries.col[winning]
    return Guesses(guesses, 2 * best - reached.sum(axis=1))


def rehearse(graph: csr_array, labels: Ints, groups: Ints) -> Guesses:
    """Guess the known labels, with each hidden along with the rest of its group."""
    folds = np.random.default_rng(0).permutation(groups.max() + 1)[groups] % FOLDS
    guessed, evidence = np.zeros(len(labels), int), np.zeros(len(labels))
    for fold in range(FOLDS):
        hidden = folds == fold
        guesses = propagate(graph, np.where(hidden, UNKNOWN, labels))
        guessed[hidden], evidence[hidden] = guesses.at(hidden)
    return Guesses(guessed, evidence).at(labels != UNKNOWN)
