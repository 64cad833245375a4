"""The sound space, and the default method that builds on it."""

from collections.abc import Callable

import numpy as np

from ...arrays import Floats, Ints
from ...model import FAIR_SAMPLE, row_count
from .. import signals
from ..collection import Collection
from ..combine import EVERY_ROW, Rows, Selection
from ..reasons import Comparison, Reason
from .base import PairwiseMethod, Query

SMALLEST_SHARE = 0.25  # Of the strongest reason.
MOST_REASONS = 3


class Sound(PairwiseMethod):
    default_combine = "soft"

    def similarity(self, collection: Collection, seeds: Rows, tracks: Selection) -> Floats:
        return signals.sound(collection.model, seeds, tracks)

    def reasons(self, pair: Comparison, query: Query) -> list[Reason]:
        return [pair.alike_in_sound()]


class Blend(Sound):
    def affinity(
        self, collection: Collection, seeds: Rows, how: str, tracks: Selection = EVERY_ROW
    ) -> Floats:
        return _shares(collection) @ signals.measure(
            collection.model, collection.taste, seeds, tracks, how
        )

    def closest_seeds(self, collection: Collection, seeds: Rows, tracks: Ints) -> list[int]:
        """By sound, but a seed by the track's own artist first, as the reasons may name that."""
        similarity = self.similarity(collection, seeds, tracks)
        artists = collection.taste.tags.artist
        similarity += 2 * (artists[seeds, None] == artists[tracks])
        return [seeds[i] for i in similarity.argmax(axis=0)]

    def all_reasons(self, pairs: list[Comparison], query: Query) -> list[list[Reason]]:
        collection = pairs[0].collection
        sample = np.arange(min(FAIR_SAMPLE, row_count(collection.model)))
        rows = np.append([pair.track for pair in pairs], sample)
        how = query.combine or self.default_combine
        values = signals.measure(collection.model, collection.taste, query.seeds, rows, how)
        parts = values.T * _shares(collection)
        lifts = parts[: len(pairs)] - np.median(parts[len(pairs) :], axis=0)
        return [_in_words(pair, query, lift) for pair, lift in zip(pairs, lifts, strict=True)]


def _shares(collection: Collection) -> Floats:
    return np.asarray(collection.taste.blend / collection.taste.blend.sum(), np.float32)


def _in_words(pair: Comparison, query: Query, lifts: Floats) -> list[Reason]:
    """Name the signals that lift a track most above a middling one."""
    tags = pair.collection.taste.tags
    words: dict[str, Callable[[], Reason]] = {
        "sound": pair.alike_in_sound,
        "taste": lambda: "of a kind by your playlists",
        "same playlists": lambda: pair.together(query.seeds),
        "artists in the same playlists": lambda: "the artist is in playlists like this set",
        "same artist": lambda: "same artist",
        "same album": lambda: "same album",
        "genre": lambda: "same genre" if tags.genre[pair.track] else "",
        "year": lambda: "from the same years" if tags.year[pair.track] else "",
    }
    ranked = sorted(zip(lifts, signals.SIGNALS, strict=True), reverse=True)
    least = max(SMALLEST_SHARE * lifts.max(), 0)
    return [words[name]() for lift, name in ranked[:MOST_REASONS] if lift > least]
