"""The methods that Shao et al. compare theirs with (V-D), and their index (III-B)."""

import numpy as np

from ...arrays import Floats, Ints
from ...model import minhash, row_count
from .. import signals
from ..collection import Collection
from ..combine import EVERY_ROW, Rows, Selection, closeness
from ..reasons import Comparison, Reason
from .base import Method, PairwiseMethod, Query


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
