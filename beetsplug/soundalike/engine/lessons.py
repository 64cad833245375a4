"""What is learned from one state of the library: each part when it is first needed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats
from ..model import Model, row_count
from ..model.graph import SongGraph
from ..model.lists import Lists
from ..recommend import kinship
from ..recommend.collection import taste_from, weighted_features
from ..recommend.taste import Tags, Taste, taste_of
from ..store import cache, sources
from ..store.cache import Arrays, Cached, Versions
from ..store.database import Database
from ..store.rows import Rows
from ..store.sources import Source

# Raise this whenever the same lists would give other arrays.
LEARNING_VERSION = 4
# In a larger library, it takes too long to learn everything again at each change.
QUICK_TRACKS = 3000
OF_THE_TRACKS = "code", "analyses", "files", "tags", "model", "parts"


@dataclass
class Lessons:
    db: Database
    model: Model
    rows: Rows
    sources: Sequence[Source]
    versions: Versions
    must_store: bool = False
    graph_is_behind: bool = False

    @cached_property
    def _arrays(self) -> Arrays:
        kind = cache.own(self.db, "taste")
        return cache.cached(self.db, kind, self.versions, self._learn, must_store=self.must_store)

    @property
    def own_lists(self) -> int:
        """How many of the taste's lists, the first ones, are not borrowed."""
        return int(self._arrays["own_lists"][0])

    @cached_property
    def taste(self) -> Taste:
        arrays = self._arrays
        return Taste(
            tags=Tags(*_members(arrays, "tags", Tags._fields)),
            lists=Lists(*_members(arrays, "lists", Lists._fields)),
            artist_lists=Lists(*_members(arrays, "artist_lists", Lists._fields)),
            weights=arrays["weights"],
            axes=arrays["axes"],
            points=arrays["points"],
            blend=arrays["blend"],
        )

    @cached_property
    def graph(self) -> SongGraph:
        weights, kind = self._weights(), cache.own(self.db, "graph")
        inputs = self.versions.only("code", "model", "parts")
        inputs = inputs._replace(weights=cache.digest([weights.tobytes()]))
        if (stored := cache.load(self.db, kind)) and self._may_stand(stored.versions):
            self.graph_is_behind = stored.versions != inputs
            return SongGraph(**stored.arrays)

        def build(_: Cached | None) -> Arrays:
            return SongGraph.of(weighted_features(self.model, weights))._asdict()

        return SongGraph(**cache.cached(self.db, kind, inputs, build, must_store=self.must_store))

    def prepare(self, *, always_graph: bool = False) -> None:
        """Learn now what a later query would otherwise wait for."""
        self._weights()
        stored = cache.versions_of(self.db, cache.own(self.db, "graph"))
        # A query builds a small graph quickly. A large one is kept only for those who use it.
        wanted = always_graph or (stored and row_count(self.model) > QUICK_TRACKS)
        if wanted and not (stored and self._may_stand(stored)):
            _ = self.graph

    def _learn(self, earlier: Cached | None) -> Arrays:
        versions = self.versions
        if earlier and earlier.versions.agree(versions, *OF_THE_TRACKS):
            tags = Tags(*_members(earlier.arrays, "tags", Tags._fields))
        else:
            tags = self.rows.tags()
        own = self.rows.lists(self.sources)
        others = [self.rows.lists(sources.every(db).values()) for db in self.db.others()]
        lists = kinship.with_borrowed(own, others, tags.artist)
        count = {"own_lists": np.array([len(own.weights)])}
        if (
            earlier
            and earlier.versions.agree(versions, "lists", "borrowed")
            and self._may_stand(earlier.versions)
            and earlier.arrays["axes"].size
        ):
            # A few more tracks, or other tags, hardly change what was learned.
            kept = {name: earlier.arrays[name] for name in ("weights", "axes", "blend")}
            return _flattened(taste_of(self.model, tags, lists, **kept)) | count
        return _flattened(taste_from(self.model, tags, lists)) | count

    def _weights(self) -> Floats:
        """Without loading the rest of the taste."""
        stored = cache.load(self.db, cache.own(self.db, "taste"), names="weights")
        is_current = stored and stored.versions == self.versions
        return stored.arrays["weights"] if stored and is_current else self.taste.weights

    def _may_stand(self, earlier: Versions) -> bool:
        """In a large library, what is slow to learn is kept until the next refit."""
        is_large = row_count(self.model) > QUICK_TRACKS
        return is_large and earlier.agree(self.versions, "code", "model")


def _flattened(taste: Taste) -> dict[str, NDArray[Any]]:
    arrays = {}
    for name, value in taste._asdict().items():
        if isinstance(value, np.ndarray):
            arrays[name] = value
        else:
            arrays |= {f"{name}.{field}": array for field, array in value._asdict().items()}
    return arrays


def _members(arrays: Arrays, name: str, fields: Iterable[str]) -> list[NDArray[Any]]:
    return [arrays[f"{name}.{field}"] for field in fields]
