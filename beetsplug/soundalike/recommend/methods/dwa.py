"""Shao's dynamic weighting approach: ratings spread over the song graph."""

import numpy as np

from ...arrays import Floats
from ...model import row_count
from ..collection import Collection, weighted_features
from ..combine import Rows, Selection, closeness
from ..reasons import Comparison, Reason
from .base import PairwiseMethod, Query

RATING_DIGITS = 4


class DynamicWeighting(PairwiseMethod):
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
