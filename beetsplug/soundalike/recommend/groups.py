"""Rank albums or artists by the scores of their tracks."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from ..arrays import Floats, Ints
from .choice import Choice, within_artist_limit
from .rules import Rules
from .tracks import Track

ALBUMS_AN_ARTIST = 2


def ranked(scores: Floats, owners: Ints) -> Iterator[tuple[int, float]]:
    """Yield each group's best place in `scores`, and its score. NaN marks a track to ignore.

    The score is the mean, with one middling track added so that a lone one seldom wins.
    """
    if not (finite := np.isfinite(scores)).any():
        return
    counted = ~np.isnan(scores)
    values = np.where(finite, scores, min(scores[finite].min(), 0))
    totals = np.bincount(owners, values * counted) + np.median(values[counted])
    means = totals / (np.bincount(owners, counted) + 1)
    for group in np.argsort(-means, kind="stable"):
        first, last = np.searchsorted(owners, [group, group + 1])
        if finite[first:last].any():
            best = first + np.where(finite[first:last], scores[first:last], -np.inf).argmax()
            yield int(best), float(means[group])


def chosen(leaders: Iterator[tuple[Track, float]], rules: Rules) -> list[Choice]:
    if rules.variety and rules.per_artist is None:
        rules = replace(rules, per_artist=ALBUMS_AN_ARTIST)
    picks = islice(within_artist_limit(leaders, rules), min(rules.count, 2**31))
    return [Choice(track, score, score) for track, score in picks]
