"""The interface that all methods share."""

from abc import ABC, abstractmethod
from functools import partial
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ...audio.traits import WORDS
from ...model import row_count
from ..collection import Collection
from ..combine import COMBINERS, EVERY_ROW, Rows, Selection, combined
from ..reasons import Comparison, Reason, phrases

UNLIKE_WEIGHT = 0.5


class Query(NamedTuple):
    seeds: Rows
    unliked: Rows = ()
    combine: str | None = None
    candidates: Ints | None = None
    """The rows whose scores matter, for a method that cannot afford them all."""


class Explanation(NamedTuple):
    seed_row: int
    reasons: list[str]


class Method(ABC):
    combines: tuple[str, ...] = tuple(COMBINERS)
    default_combine = "mean"
    needs_lists = False

    def scores(self, collection: Collection, query: Query) -> Floats:
        """Return a score for each row: higher is better, and -inf is never suggested."""
        scores = self.affinity(collection, query.seeds, query.combine or self.default_combine)
        if len(query.unliked):
            scores = scores - UNLIKE_WEIGHT * self.affinity(collection, query.unliked, "min")
        return scores

    def explain(self, collection: Collection, query: Query, rows: Rows) -> list[Explanation]:
        """Say, for each row, which seed it is closest to and why."""
        if not rows:
            return []
        closest = self.closest_seeds(collection, query.seeds, np.array(rows))
        both, recordings = [*closest, *rows], collection.recordings
        strengths = recordings.traits(both) if recordings else np.zeros((len(both), len(WORDS)))
        pairs = [
            Comparison(collection, seed, row, strengths[place :: len(rows)])
            for place, (seed, row) in enumerate(zip(closest, rows, strict=True))
        ]
        return list(map(Explanation, closest, map(phrases, self.all_reasons(pairs, query))))

    @abstractmethod
    def affinity(
        self, collection: Collection, seeds: Rows, how: str, tracks: Selection = EVERY_ROW
    ) -> Floats:
        """How well `tracks` go with the seeds."""

    @abstractmethod
    def reasons(self, pair: Comparison, query: Query) -> list[Reason]:
        """Say what raised a track's score, most important first."""

    def all_reasons(self, pairs: list[Comparison], query: Query) -> list[list[Reason]]:
        return [self.reasons(pair, query) for pair in pairs]

    def closest_seeds(self, collection: Collection, seeds: Rows, tracks: Ints) -> list[int]:
        each = [self.affinity(collection, [seed], "min", tracks) for seed in seeds]
        return [seeds[i] for i in np.argmax(each, axis=0)]


class PairwiseMethod(Method):
    """A method that compares two tracks at a time."""

    @abstractmethod
    def similarity(self, collection: Collection, seeds: Rows, tracks: Selection) -> Floats:
        """Return an array (seeds, tracks)."""

    def affinity(
        self, collection: Collection, seeds: Rows, how: str, tracks: Selection = EVERY_ROW
    ) -> Floats:
        similarity = partial(self.similarity, collection, seeds)
        rows = row_count(collection.model)
        return combined(similarity, how, seeds=len(seeds), tracks=tracks, of=rows)

    def closest_seeds(self, collection: Collection, seeds: Rows, tracks: Ints) -> list[int]:
        return [seeds[i] for i in self.similarity(collection, seeds, tracks).argmax(axis=0)]
