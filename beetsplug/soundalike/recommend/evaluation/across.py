"""Similarity across artists. Albums can be found by their studio or codec; this cannot."""

from collections.abc import Iterable

import numpy as np

from ...arrays import Ints
from ..collection import Collection
from ..methods import Query
from . import Scorer


def testable(groups: Ints, artists: Ints) -> Ints:
    """The rows whose group, such as a genre, has another artist. Group 0 is none."""
    pairs = np.unique(np.column_stack([groups, artists]), axis=0)
    return np.flatnonzero((groups > 0) & (np.bincount(pairs[:, 0])[groups] > 1))


def precisions(
    collection: Collection, scorer: Scorer, seeds: Iterable[int], groups: Ints, artists: Ints
) -> list[float]:
    """Each seed's average precision at finding its group among other artists' tracks."""
    rng, found = np.random.default_rng(0), []
    for seed in seeds:
        others = rng.permutation(np.flatnonzero(artists != artists[seed]))  # Breaks ties.
        scores = scorer(collection, Query([seed], candidates=others))[others]
        places = 1 + np.flatnonzero(
            groups[others[np.argsort(-scores, kind="stable")]] == groups[seed]
        )
        found.append(float(np.mean(np.arange(1, len(places) + 1) / places)))
    return found
