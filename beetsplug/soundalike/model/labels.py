"""Spread known labels over the graph of nearest tracks, and say how sure each guess is.

Guesses at known labels show how often such evidence is right among labelled tracks. The others
may hold the same kinds in other shares, and kinds that have no label at all. Both leave a trace
in the guesses, and both can only lower a chance.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from scipy.optimize import isotonic_regression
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

DOUBT = 2.0  # Wrong guesses that every level of evidence is assumed to have made.
# A few tracks show no shift, so this many that are like the labelled ones are added to them.
ASSUMED_ALIKE = 10
# Kinds with no label are undercounted, as some of their tracks pass for clear cases.
STRANGER_WEIGHT = 3
TINY = 1e-9


class Guesses(NamedTuple):
    labels: Ints
    evidence: Floats
    """How much more of the best label reached each track than of all others."""

    def at(self, rows: NDArray[np.bool_]) -> "Guesses":
        return Guesses(self.labels[rows], self.evidence[rows])


class Sample(NamedTuple):
    labels: Ints
    evidence: Floats
    weights: Floats

    @classmethod
    def of(cls, guesses: Guesses, groups: Ints) -> "Sample":
        """The tracks of a group are right or wrong together, so they count as one."""
        return cls(*guesses, 1 / np.bincount(groups)[groups])


def propose(sound: Floats, hubness: Floats, labels: Ints, albums: Ints) -> tuple[Ints, Floats]:
    """Return each row's likeliest label, and the chance that it is right."""
    graph = neighbourhoods(sound, hubness)
    guesses, labelled = propagate(graph, labels), labels != UNKNOWN
    strangers = rehearse(graph, labels, groups=labels)
    # A track's album-mates give it away, so one that has no labelled ones is tested likewise.
    has_mates = np.isin(albums, albums[labelled])
    chances = np.zeros(len(labels))
    for rows, groups in (has_mates & ~labelled, np.arange(len(labels))), (~has_mates, albums):
        if rows.any():
            known = Sample.of(rehearse(graph, labels, groups), groups[labelled])
            asked = Sample.of(guesses.at(rows), groups[rows])
            chances[rows] = _chances(labels[labelled], known, strangers, asked)
    return guesses.labels, np.where(guesses.evidence >= LEAST_EVIDENCE, chances, 0)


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


def _chances(truth: Ints, known: Sample, strangers: Guesses, asked: Sample) -> Floats:
    """Return a chance for each guess in `asked`.

    `known` holds the guesses at `truth`, and `strangers` those for the same tracks with their
    whole kind hidden, which show how a kind with no label passes for another.
    """
    alike = known._replace(weights=known.weights * ASSUMED_ALIKE / known.weights.sum())
    unknown = Sample._make(map(np.concatenate, zip(asked, alike, strict=True)))
    ratios, unexplained = _census(truth, known, unknown)

    intruding = known.weights * STRANGER_WEIGHT * unexplained / max(1 - unexplained, TINY) + TINY
    chance = _rising_share(
        np.concatenate([known.evidence, strangers.evidence]),
        np.concatenate([known.weights * (known.labels == truth), np.zeros_like(intruding)]),
        np.concatenate([known.weights, intruding]),
        asked.evidence,
        DOUBT,
    )
    shift = _shifts(truth, known, unknown, ratios)[asked.labels]
    chance = chance * shift / (chance * shift + 1 - chance)
    return np.asarray(chance * _share_explained(known, ratios, unknown, asked.evidence))


def _census(truth: Ints, known: Sample, unknown: Sample) -> tuple[Floats, float]:
    """For each label, the unlabelled tracks that should have it, per track that has it.

    Also return the share of unlabelled tracks that no label accounts for. Only clear cases are
    counted, on both sides, as they are the least mixed with other kinds.
    """
    count = truth.max() + 1
    guessed_right = np.where(known.labels == truth, truth, count)
    found = np.intersect1d(guessed_right, truth)
    typical = np.full(count, np.inf)
    typical[found] = ndimage.median(known.evidence, guessed_right, found)
    clear = typical.clip(LEAST_EVIDENCE)
    labelled, unlabelled = (
        np.bincount(labels, weights * (evidence >= clear[labels]), count)
        for labels, evidence, weights in (known, unknown)
    )
    expected = labelled.sum() / known.weights.sum() * unknown.weights.sum()
    unexplained = max(0, 1 - unlabelled.sum() / max(expected, TINY))
    # Kinds with no label add to the clear cases too, so up to one standard error comes off.
    caution = 1 - unexplained / np.sqrt(unlabelled + 1)
    return caution * unlabelled / labelled.clip(1) + TINY, unexplained


def _shifts(truth: Ints, known: Sample, unknown: Sample, ratios: Floats) -> Floats:
    """Bayes' rule: a label's odds fall as far as it is rarer among the unlabelled tracks.

    They never start above even, since the census cannot see kinds that sound like that label.
    """
    sizes = np.bincount(truth, known.weights)
    rest = (sizes.sum() - sizes).clip(TINY)
    others = (unknown.weights.sum() - ratios * sizes) / rest
    return np.asarray(np.minimum(ratios / np.maximum(others, ratios), rest / sizes.clip(TINY)))


def _share_explained(known: Sample, ratios: Floats, unknown: Sample, evidence: Floats) -> Floats:
    """Of the guesses with such `evidence`, the share that the labelled kinds would bring."""
    expected = known.weights * ratios[known.labels]
    share = _rising_share(
        np.concatenate([known.evidence, unknown.evidence]),
        np.concatenate([expected, np.zeros_like(unknown.weights)]),
        np.concatenate([expected, unknown.weights]),
        evidence,
    )
    return share / np.maximum(1 - share, share)


def _rising_share(x: Floats, parts: Floats, wholes: Floats, at: Floats, doubt: float = 0) -> Floats:
    """Fit `parts / wholes` as steps that rise with `x`, and are 0 below the least of it."""
    levels, level = np.unique(x, return_inverse=True)
    part, whole = np.bincount(level, parts), np.bincount(level, wholes)
    starts = isotonic_regression(part / whole, weights=whole).blocks[:-1]
    shares = np.add.reduceat(part, starts) / (np.add.reduceat(whole, starts) + doubt)
    steps = np.concatenate([[0.0], np.maximum.accumulate(shares)])
    return steps[np.searchsorted(levels[starts], at, "right")]
