"""Shao et al.'s dynamic weighting, the methods that they compare it with, and their index."""

import numpy as np

from ...arrays import Floats, Ints
from ...model import minhash, row_count
from .. import signals
from ..collection import Collection, weighted_features
from ..combine import EVERY_ROW, Rows, Selection, closeness
from ..reasons import Comparison, Reason
from .base import Method, PairwiseMethod, Query

RATING_DIGITS = 4


class DynamicWeighting(PairwiseMethod):
    """Ratings spread over the song graph (IV)."""

    def similarity(self, collection: Collection, seeds: Rows, tracks: Selection) -> Floats:
        """Rows of the Green's function G. Their mean is equation 5 with equal ratings."""
        modes = collection.graph.modes
        rows = np.arange(row_count(collection.model))[tracks]
        green: Floats = modes[_in_graph(collection, seeds)] @ modes[rows.clip(max=len(modes) - 1)].T
        return green

    def scores(self, collection: Collection, query: Query) -> Floats:
        graph, seeds = collection.graph, _in_graph(collection, query.seeds)
        ratings = self.affinity(collection, seeds, query.combine or self.default_combine)
        if len(query.unliked):  # Each is rated -1, scaled down where they outnumber the seeds.
            share = min(len(query.unliked) / len(seeds), 1)
            ratings = ratings - share * self.affinity(collection, query.unliked, "mean")
        paths = np.full(len(ratings), np.inf)
        paths[: len(graph.modes)] = graph.path_lengths(seeds)
        scores = rank(ratings, paths)
        if (beyond := np.isinf(paths)).any():  # These come last, the nearest first.
            points = weighted_features(collection.model, collection.taste.weights)
            scores[beyond] = closeness(points[query.seeds[:100]], points[beyond]).max(axis=0) - 3
        return scores

    def reasons(self, pair: Comparison, query: Query) -> list[Reason]:
        return [pair.alike_in_features(pair.collection.taste.weights)]


def rank(ratings: Floats, path_lengths: Floats) -> Floats:
    """Scale ratings to within ±1, and break their ties by the shorter path (IV-C)."""
    scaled = ratings.astype(np.float64) / (np.abs(ratings).max() or 1)
    nearness = 1 / (1 + path_lengths)
    scores: Floats = scaled.round(RATING_DIGITS) + nearness * 10.0**-RATING_DIGITS / 2
    return scores


def _in_graph(collection: Collection, rows: Rows) -> list[int]:
    """Let the nearest track in the graph stand in for one that is newer than it."""
    size = len(collection.graph.modes)
    if max(rows) < size:
        return list(rows)
    points = weighted_features(collection.model, collection.taste.weights)
    return [r if r < size else int(closeness(points[[r]], points[:size]).argmax()) for r in rows]


class Content(PairwiseMethod):
    def similarity(self, collection: Collection, seeds: Rows, tracks: Selection) -> Floats:
        features = collection.model["features"]
        return closeness(features[seeds], features[tracks])

    def reasons(self, pair: Comparison, query: Query) -> list[Reason]:
        return [pair.alike_in_features()]


class MinHash(PairwiseMethod):
    def similarity(self, collection: Collection, seeds: Rows, tracks: Selection) -> Floats:
        features = collection.model["features"]
        ours, theirs = (minhash.signatures(minhash.quantise(features[r])) for r in (seeds, tracks))
        return minhash.resemblance(ours, theirs)

    def affinity(
        self, collection: Collection, seeds: Rows, how: str, tracks: Selection = EVERY_ROW
    ) -> Floats:
        if how != "mean":
            return super().affinity(collection, seeds, how, tracks)
        features = collection.model["features"]
        return minhash.mean_resemblance(features[seeds], features[tracks])

    def reasons(self, pair: Comparison, query: Query) -> list[Reason]:
        ours, theirs = minhash.quantise(pair.rows_of("features"))
        return [pair.alike_by_feature((ours == theirs) - 1 / minhash.BINS)]


class CountingMethod(Method):
    """Counts something shared with the seeds, and suggests no track that shares nothing."""

    combines = ()

    def scores(self, collection: Collection, query: Query) -> Floats:
        shares_any = self.affinity(collection, query.seeds, "mean") > 0
        return np.where(shares_any, super().scores(collection, query), -np.inf)


class Artist(CountingMethod):
    def affinity(
        self, collection: Collection, seeds: Rows, how: str, tracks: Selection = EVERY_ROW
    ) -> Floats:
        tags = collection.taste.tags
        return signals.shares(tags.artist, tags.counts.artist, seeds)[tags.artist[tracks]]

    def reasons(self, pair: Comparison, query: Query) -> list[Reason]:
        return ["same artist"]


class Cooccurrence(CountingMethod):
    needs_lists = True

    def affinity(
        self, collection: Collection, seeds: Rows, how: str, tracks: Selection = EVERY_ROW
    ) -> Floats:
        return _cooccurrence(collection, seeds)[tracks]

    def reasons(self, pair: Comparison, query: Query) -> list[Reason]:
        return [pair.together(query.seeds)]


class Hybrid(Content):
    """The sum of co-occurrence and content similarity, each standardised."""

    def affinity(
        self, collection: Collection, seeds: Rows, how: str, tracks: Selection = EVERY_ROW
    ) -> Floats:
        parts = _cooccurrence(collection, seeds), super().affinity(collection, seeds, how)
        total: Floats = _standardised(parts[0], seeds) + _standardised(parts[1], seeds)
        return total[tracks]

    def closest_seeds(self, collection: Collection, seeds: Rows, tracks: Ints) -> list[int]:
        """By the whole score, of which `similarity` is only the content."""
        return Method.closest_seeds(self, collection, seeds, tracks)

    def reasons(self, pair: Comparison, query: Query) -> list[Reason]:
        return [pair.together(query.seeds), pair.alike_in_features()]


def _cooccurrence(collection: Collection, seeds: Rows) -> Floats:
    """The number of lists that a track shares with a seed, on average over the seeds."""
    lists, count = collection.taste.lists, row_count(collection.model)
    return lists.sum_by_member(lists.seed_shares(seeds, count), count)


def _standardised(values: Floats, seeds: Rows) -> Floats:
    others = np.delete(values, seeds) if len(values) > len(seeds) else values
    scaled: Floats = (values - others.mean()) / (others.std() or 1)
    return scaled
