"""What several listeners would all like."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats, Ints
from .collection import Collection, own_members
from .combine import EVERY_ROW
from .listening import Listening
from .methods.blend import Blend

MOST_SEEDS = 200
SHARE_OF_THE_LIBRARY = 0.05


def appeal(collection: Collection, listening: Listening, rng: np.random.Generator) -> Floats:
    """Each row's rank in one listener's favour, from 0 to 1. With nothing known, all are 1."""
    liking, listed = listening.liking(), own_members(collection)
    known = np.setdiff1d(np.union1d(listed, np.flatnonzero(liking > 0)), np.flatnonzero(liking < 0))
    ranks = np.ones(len(liking))
    if len(known):
        seeds = rng.permutation(known)[:MOST_SEEDS].tolist()
        scores = Blend().affinity(collection, seeds, "soft", EVERY_ROW)
        ranks = scores.argsort().argsort() / len(scores)
        ranks[known] = 1
    return np.where(liking < 0, 0, ranks)


def common_ground(rows: Ints, appeals: Sequence[Floats], fewest: int) -> Ints:
    """Those of `rows` that the least pleased listener likes most. Among equals, the first."""
    count = max(fewest, round(SHARE_OF_THE_LIBRARY * len(rows)))
    return rows[np.argsort(-np.min(appeals, axis=0)[rows], kind="stable")[:count]]


def together(each: Sequence[Listening]) -> Listening:
    """What anyone has played is familiar, and the lowest rating counts."""
    plays, skips, idle_seconds, ratings = map(np.array, zip(*each, strict=True))
    return Listening(plays.sum(0), skips.sum(0), idle_seconds.min(0), np.fmin.reduce(ratings))
