"""The papers' experiments, on any collection."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import pdist
from scipy.special import stdtrit

from ..arrays import Floats, Ints
from ..model import row_count
from ..model.kmeans import cluster
from ..model.lists import Lists
from ..recommend.collection import Collection
from ..recommend.methods import Method, Query

Scorer = Callable[[Collection, Query], Floats]

SMALLEST_ALBUM = 4
TOPS = (1, 5, 10, 20)

SMALLEST_PLAYLIST = 10
TRAINING_SHARE = 0.73
SEEDS = 5
SUGGESTIONS = 50
FIRST = 10
CLUSTERS = 10


def scorer_of(method: Method, combine: str | None) -> Scorer:
    return lambda collection, query: method.scores(collection, query._replace(combine=combine))


def chance(collection: Collection, query: Query) -> Floats:
    """Ties every track. The experiments break ties at random."""
    return np.zeros(row_count(collection.model))


class Estimate(NamedTuple):
    mean: float
    margin: float
    """Half the width of the 95% interval."""

    @classmethod
    def of(cls, values: Floats) -> "Estimate":
        """Take one value for each independent unit, such as an album or a playlist."""
        count = len(values)
        error = np.std(values, ddof=1) / np.sqrt(count)
        return cls(float(np.mean(values)), float(stdtrit(count - 1, 0.975) * error))


class Ranks(NamedTuple):
    """The place of the right track among the hidden ones, from 1, shape (draws, albums)."""

    strict: Ints
    relaxed: Ints
    """Any hidden track by one of the album's artists is right too."""


def complete_albums(
    collection_without: Callable[[Ints], Collection],
    scorers: Mapping[str, Scorer],
    albums: Sequence[list[int]],
    artists: Ints,
    *,
    draws: Iterable[int],
) -> dict[str, Ranks]:
    """Logan's experiment (3.1): hide a track of each album, and rank the hidden tracks for each.

    `collection_without` must learn nothing from the hidden tracks, nor know their tags.
    """
    places: dict[str, list[tuple[np.intp, np.intp]]] = {name: [] for name in scorers}
    for rng in map(np.random.default_rng, draws):
        hidden = np.array([rng.choice(album) for album in albums])
        collection = collection_without(hidden)
        for album, missing in zip(albums, hidden, strict=True):
            query = Query([row for row in album if row != missing], candidates=hidden)
            by_its_artists = np.isin(artists[hidden], artists[album])
            tie_breaks = rng.random(len(hidden))
            for name, scorer in scorers.items():
                order = np.lexsort((tie_breaks, -scorer(collection, query)[hidden]))
                places[name].append(
                    ((hidden[order] == missing).argmax(), by_its_artists[order].argmax())
                )
    return {
        name: Ranks(*1 + np.transpose(p).reshape(2, -1, len(albums))) for name, p in places.items()
    }


def top_shares(ranks: Ints, top: int) -> Floats:
    """How often each album had its track in the `top`."""
    shares: Floats = (ranks <= top).mean(axis=0)
    return shares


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


def testable_lists(lists: Lists, tracks: int) -> Ints:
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
    """Shao's experiment (V-D): complete playlists that the methods have not seen.

    Return, for each method and field of `Round`, each tested playlist's mean. A playlist is
    tested in several splits, so it is the unit that intervals count.
    """
    members = lists.each()
    features = collection_with(lists).model["features"]
    _, clusters = cluster(features, CLUSTERS)
    rounds: dict[str, dict[int, list[Round]]] = {name: defaultdict(list) for name in scorers}
    for split in splits:
        rng = np.random.default_rng(split)
        order = rng.permutation(testable_lists(lists, len(features)))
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


def testable_rows(groups: Ints, artists: Ints) -> Ints:
    """The rows whose group, such as a genre, has another artist. Group 0 is none."""
    pairs = np.unique(np.column_stack([groups, artists]), axis=0)
    return np.flatnonzero((groups > 0) & (np.bincount(pairs[:, 0])[groups] > 1))


def across_artists(
    collection: Collection, scorer: Scorer, seeds: Iterable[int], groups: Ints, artists: Ints
) -> list[float]:
    """Each seed's average precision at finding its group among other artists' tracks.

    An album can be found by its studio or its codec, but this cannot.
    """
    rng, found = np.random.default_rng(0), []
    for seed in seeds:
        others = rng.permutation(np.flatnonzero(artists != artists[seed]))  # Breaks ties.
        scores = scorer(collection, Query([seed], candidates=others))[others]
        places = 1 + np.flatnonzero(
            groups[others[np.argsort(-scores, kind="stable")]] == groups[seed]
        )
        found.append(float(np.mean(np.arange(1, len(places) + 1) / places)))
    return found


def new_artists(
    collection_with: Callable[[Lists], Collection],
    scorers: Mapping[str, Scorer],
    lists_from: Callable[[Ints, np.random.Generator], Lists],
    groups: Sequence[Ints],
    artists: Ints,
    *,
    splits: Iterable[int],
    most_tested: int | None = None,
) -> dict[str, Floats]:
    """Learn from lists of half of the artists, and find each group's tracks among the others.

    `lists_from` gets the rows of the first half, and its lists are cut down to those. The seeds'
    own artists are no candidates. Return the precision of the first ten, shape (splits, groups),
    with NaN where a group was not tested.
    """
    found: dict[str, list[Floats]] = {name: [] for name in scorers}
    for rng in map(np.random.default_rng, splits):
        is_new = (rng.permutation(artists.max() + 1) % 2 == 1)[artists]
        known = lists_from(np.flatnonzero(~is_new), rng).among(~is_new)
        collection = collection_with(Lists.of(zip(known.each(), known.weights, strict=True)))
        for precisions in found.values():
            precisions.append(np.full(len(groups), np.nan))
        for i in rng.permutation(len(groups))[:most_tested]:
            members = rng.permutation(groups[i][is_new[groups[i]]])
            seeds = members[: min(SEEDS, len(members) // 2)]
            # Shuffling the candidates breaks ties by chance.
            others = rng.permutation(np.flatnonzero(is_new & ~np.isin(artists, artists[seeds])))
            is_right = np.isin(others, members)
            if len(seeds) and is_right.any():
                for name, scorer in scorers.items():
                    scores = scorer(collection, Query(seeds.tolist(), candidates=others))[others]
                    found[name][-1][i] = is_right[np.argsort(-scores, kind="stable")[:FIRST]].mean()
    return {name: np.array(precisions) for name, precisions in found.items()}
