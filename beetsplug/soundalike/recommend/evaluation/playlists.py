"""Shao's experiments (V-D): complete playlists that the methods have not seen."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import pdist

from ...arrays import Floats, Ints
from ...model.kmeans import cluster
from ...model.lists import Lists
from ..collection import Collection
from ..methods import Query
from . import Scorer

SMALLEST_PLAYLIST = 10
TRAINING_SHARE = 0.73
SEEDS = 5
SUGGESTIONS = 50
FIRST = 10
CLUSTERS = 10


class Round(NamedTuple):
    """How one method did on one playlist."""

    recall: float
    hits: float
    artists: float
    """Among the first ten suggestions, as are the next two."""
    distance: float
    clusters: float
    won: float
    """1 if it had more hits than every other method."""


def testable(lists: Lists, tracks: int) -> Ints:
    """The lists that are long enough, short of those that hold most of the library."""
    return np.flatnonzero((lists.sizes() >= SMALLEST_PLAYLIST) & (lists.sizes() <= tracks / 2))


def complete_playlists(
    collection_with: Callable[[Lists], Collection],
    scorers: Mapping[str, Scorer],
    lists: Lists,
    artists: Ints,
    *,
    splits: Iterable[int],
    most_tested: int | None = None,
) -> dict[str, dict[str, Floats]]:
    """Return, for each method and field of `Round`, each tested playlist's mean.

    A playlist is tested in several splits, so it is the unit that intervals count.
    """
    members = lists.each()
    features = collection_with(lists).model["features"]
    _, clusters = cluster(features, CLUSTERS)
    rounds: dict[str, dict[int, list[Round]]] = {name: defaultdict(list) for name in scorers}
    for split in splits:
        rng = np.random.default_rng(split)
        order = rng.permutation(testable(lists, len(features)))
        tested = order[round(TRAINING_SHARE * len(order)) :]
        known = np.delete(np.arange(len(members)), tested)
        collection = collection_with(Lists.of((members[i], lists.weights[i]) for i in known))
        for i in tested[:most_tested]:
            seeds, hidden = np.split(rng.permutation(members[i]), [SEEDS])
            # Shuffling the candidates breaks ties by chance.
            others = rng.permutation(np.delete(np.arange(len(features)), seeds))
            tops = {}
            for name, scorer in scorers.items():
                scores = scorer(collection, Query(seeds.tolist()))[others]
                tops[name] = others[np.argsort(-scores, kind="stable")[:SUGGESTIONS]]
            hits = {name: int(np.isin(top, hidden).sum()) for name, top in tops.items()}
            for name, top in tops.items():
                first = top[:FIRST]
                rounds[name][i].append(
                    Round(
                        recall=hits[name] / len(hidden),
                        hits=hits[name],
                        artists=len(set(artists[first])),
                        distance=float(pdist(features[first]).mean()),
                        clusters=len(set(clusters[first])),
                        won=all(hits[name] > hits[other] for other in hits if other != name),
                    )
                )
    return {name: _by_field(by_list.values()) for name, by_list in rounds.items()}


def _by_field(playlists: Iterable[list[Round]]) -> dict[str, Floats]:
    means = np.array([np.mean(rounds, axis=0) for rounds in playlists])
    return dict(zip(Round._fields, means.T, strict=True))
