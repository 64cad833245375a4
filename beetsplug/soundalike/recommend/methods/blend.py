"""The sound space, and the default method that builds on it."""

from collections.abc import Callable

import numpy as np

from ...arrays import Floats
from ...model import row_count
from .. import signals
from ..collection import Collection
from ..combine import EVERY_ROW, Rows, Selection
from ..reasons import Comparison
from .base import PairwiseMethod, Query

BASELINE_TRACKS = 200
SMALLEST_SHARE = 0.25  # Of the strongest reason.
MOST_REASONS = 3


class Sound(PairwiseMethod):
    default_combine = "soft"

    def similarity(self, collection: Collection, seeds: Rows, tracks: Selection) -> Floats:
        return signals.sound(collection.model, seeds, tracks)

    def reasons(self, pair: Comparison, query: Query) -> list[str]:
        return [pair.alike_in_sound()]


class Blend(Sound):
    def affinity(
        self, collection: Collection, seeds: Rows, how: str, tracks: Selection = EVERY_ROW
    ) -> Floats:
        if not collection.has_lists:
            return super().affinity(collection, seeds, how, tracks)
        total: Floats = self._parts(collection, seeds, how, tracks).sum(axis=0)
        return total

    def _parts(self, collection: Collection, seeds: Rows, how: str, tracks: Selection) -> Floats:
        taste = collection.taste
        weights = (taste.blend / taste.blend.sum()).astype(np.float32)
        parts: Floats = weights[:, None] * signals.measure(
            collection.model, taste, seeds, tracks, how
        )
        return parts

    def reasons(self, pair: Comparison, query: Query) -> list[str]:
        """Name the signals that lift this track most above a middling one."""
        collection = pair.collection
        if not collection.has_lists:
            return super().reasons(pair, query)
        # Rows are in the order of their hashes, so the first are a fair sample.
        sample = np.arange(min(BASELINE_TRACKS, row_count(collection.model)))
        how = query.combine or self.default_combine
        parts = self._parts(collection, query.seeds, how, np.append(pair.track, sample))
        lifts = parts[:, 0] - np.median(parts[:, 1:], axis=1)
        words: dict[str, Callable[[], str]] = {
            "sound": pair.alike_in_sound,
            "learned weights": pair.alike_in_taste,
            "same playlists": lambda: pair.together(query.seeds),
            "artists in the same playlists": lambda: "the artist is in playlists like this set",
            "same artist": lambda: "same artist",
            "same album": lambda: "same album",
            "genre": lambda: "same genre" * bool(collection.taste.tags.genre[pair.track]),
            "year": lambda: "from the same years" * bool(collection.taste.tags.year[pair.track]),
        }
        ranked = sorted(zip(lifts, signals.DEFAULT_WEIGHTS, strict=True), reverse=True)
        least = max(SMALLEST_SHARE * lifts.max(), 0)
        return [words[name]() for lift, name in ranked[:MOST_REASONS] if lift > least]
