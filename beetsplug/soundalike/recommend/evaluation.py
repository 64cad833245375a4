"""Measure how well a method predicts what belongs together."""

from collections.abc import Callable, Sequence

import numpy as np

from ..arrays import Floats, Ints

SMALLEST_ALBUM = 4

Scorer = Callable[[list[int]], Floats]
"""Given the rows of some seeds, returns a score for every row."""


def hide_one_each(albums: Sequence[Sequence[int]], rng: np.random.Generator) -> Ints:
    return np.array([rng.choice(album) for album in albums])


def album_ranks(score: Scorer, albums: Sequence[Sequence[int]], hidden: Ints) -> Ints:
    """Logan's experiment: where each album ranks its own among all hidden tracks.

    The first place is 1. A tie counts against the method.
    """
    ranks = []
    for album, own in zip(albums, hidden, strict=True):
        scores = score([row for row in album if row != own])
        ranks.append(np.count_nonzero(scores[hidden] >= scores[own]))
    return np.array(ranks, int)


def across_artists(score: Scorer, groups: Ints, artists: Ints) -> dict[int, float]:
    """Each seed's average precision at finding its group among other artists' tracks.

    Seeds whose group has no other artist are left out.
    """
    precisions = {}
    for seed in range(len(groups)):
        others = np.flatnonzero(artists != artists[seed])
        relevant = groups[others] == groups[seed]
        if relevant.any():
            places = np.flatnonzero(relevant[np.argsort(-score([seed])[others])]) + 1
            precisions[seed] = float(np.mean(np.arange(1, len(places) + 1) / places))
    return precisions
