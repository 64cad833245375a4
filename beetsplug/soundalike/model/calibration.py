"""Turn the evidence for a guessed label into the chance that it is right.

Guesses at known labels show how often such evidence is right among labelled tracks. The others
may hold the same kinds in other shares, and kinds that have no label at all. Both leave a trace
in the guesses, and both can only lower a chance.
"""

from typing import NamedTuple

import numpy as np
from scipy import ndimage
from scipy.optimize import isotonic_regression

from ..arrays import Floats, Ints
from .propagation import LEAST_EVIDENCE, Guesses

DOUBT = 2.0  # Wrong guesses that every level of evidence is assumed to have made.
# A few tracks show no shift, so this many that are like the labelled ones are added to them.
ASSUMED_ALIKE = 10
# Kinds with no label are undercounted, as some of their tracks pass for clear cases.
STRANGER_WEIGHT = 3
TINY = 1e-9


class Sample(NamedTuple):
    labels: Ints
    evidence: Floats
    weights: Floats

    @classmethod
    def of(cls, guesses: Guesses, groups: Ints) -> "Sample":
        """The tracks of a group are right or wrong together, so they count as one."""
        return cls(*guesses, 1 / np.bincount(groups)[groups])


def chances(truth: Ints, known: Sample, strangers: Guesses, asked: Sample) -> Floats:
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
