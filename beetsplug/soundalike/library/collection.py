"""The library as the methods see it, learning again whatever has gone out of date."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from copy import copy
from functools import cached_property
from hashlib import blake2b
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import SoundalikeError
from ..model import row_count
from ..model.graph import SongGraph
from ..model.lists import Lists
from ..recommend.collection import song_graph
from ..recommend.taste import Tags, Taste, with_weights
from . import blobs, learned, models
from .database import Database
from .learned import Arrays
from .recordings import StoredRecordings
from .sources import looking
from .sources.looking import Care
from .tracks import Tracks

# Raise this whenever the same lists would give other arrays.
LEARNING_VERSION = 2
# In a larger library, it takes too long to learn everything again at each change.
QUICK_TRACKS = 3000


class StoredCollection:
    def __init__(
        self,
        db: Database,
        care: Care = Care.QUICK,
        earlier: "StoredCollection | None" = None,
    ) -> None:
        """What `earlier` has loaded is used again where it still holds."""
        self._db = db
        self.model = models.for_query(db)
        if earlier and earlier.model.edition == self.model.edition:
            earlier.model.files_revision = self.model.files_revision
            self.model = earlier.model
        self.recordings = StoredRecordings(db, self.model["analysis_id"], self.model)
        self._model_basis = f"{LEARNING_VERSION}/{self.model.id}/"
        self._tags_basis = f"{self._model_basis}{self.model.parts}/{db.revision()}/"
        same_tracks = earlier and earlier._tags_basis == self._tags_basis and earlier.tracks
        self.tracks: Tracks = same_tracks or Tracks(db, self.model["analysis_id"])
        self.changes = looking.look(db, care)
        self.graph_is_behind = False
        # A query can answer from a library that is locked or read-only.
        self._bearable = [] if care is Care.REREAD else [SoundalikeError]
        with suppress(*self._bearable):
            looking.save(db, self.changes)
        self._learned_from = [source for source in self.changes.sources if source.has_lists]
        self.basis = self._tags_basis + _digest(s.lists.encode() for s in self._learned_from)
        """Changes with anything that the scores depend on."""
        if earlier and earlier.basis == self.basis:
            vars(self).update({k: v for k, v in vars(earlier).items() if k in {"taste", "graph"}})

    @property
    def has_lists(self) -> bool:
        return bool(self._learned_from)

    @property
    def has_history(self) -> bool:
        return any(source.is_history for source in self._learned_from)

    @cached_property
    def taste(self) -> Taste:
        stored_basis, arrays = learned.load(self._db, "taste")
        if stored_basis != self.basis:
            arrays = self.store("taste", self.basis, _flattened(self._learn(stored_basis, arrays)))
        return Taste(
            Tags(*_members(arrays, "tags", Tags._fields)),
            Lists(*_members(arrays, "lists", Lists._fields)),
            Lists(*_members(arrays, "artist_lists", Lists._fields)),
            *(arrays[name] for name in Taste._fields[3:]),
        )

    def _learn(self, old_basis: str, old: Arrays) -> Taste:
        same_tags = old_basis.startswith(self._tags_basis)
        tags = Tags(*_members(old, "tags", Tags._fields)) if same_tags else self.tracks.tags()
        lists = self.tracks.lists(self.changes.sources)
        same_lists = old_basis.endswith(self.basis.removeprefix(self._tags_basis))
        if same_lists and self._is_large_and_of(old_basis):
            # A few more tracks, or other tags, hardly move the weights.
            return with_weights(self.model, tags, lists, old["weights"], old["blend"])
        from ..recommend.learning import learn  # Loads SciPy.

        return learn(self.model, tags, lists)

    @cached_property
    def graph(self) -> SongGraph:
        basis = f"{self._model_basis}{self.model.parts}/{_digest([self._weights().tobytes()])}"
        stored_basis, arrays = learned.load(self._db, "graph")
        if stored_basis != basis:
            self.graph_is_behind = self._is_large_and_of(stored_basis)
            if not self.graph_is_behind:
                arrays = self.store("graph", basis, song_graph(self)._asdict())
        return SongGraph(*(arrays[name] for name in SongGraph._fields))

    def _weights(self) -> NDArray[Any]:
        """Without loading the rest of the taste."""
        stored_basis, arrays = learned.load(self._db, "taste", "weights")
        return arrays["weights"] if stored_basis == self.basis else self.taste.weights

    def _is_large_and_of(self, basis: str) -> bool:
        return row_count(self.model) > QUICK_TRACKS and basis.startswith(self._model_basis)

    def without(self, paths: Sequence[bytes]) -> "StoredCollection":
        """Hide lists and their near copies, which would vouch for what was taken out of them."""
        own = [source for source in self._learned_from if any(map(source.is_at, paths))]
        if not own:
            return self
        rest, count = copy(self), row_count(self.model)
        rest._learned_from = [
            s for s in self._learned_from if s.lists not in {o.lists for o in own}
        ]
        twins = [self.taste.lists.twins(rows, count) for rows in self.tracks.lists(own).each()]
        rest.taste = self.taste.without(np.concatenate([np.empty(0, int), *twins]))
        return rest

    def prepare(self, *, graph: bool) -> None:
        """Learn now what a later query would otherwise wait for."""
        if self.has_lists:
            self._weights()
        if graph and not self._is_large_and_of(learned.basis(self._db, "graph")):
            _ = self.graph

    def store(self, kind: str, basis: str, arrays: Arrays) -> Arrays:
        """Return the arrays as they will be read back, so that every query agrees."""
        encoded = {name: blobs.encode(array) for name, array in arrays.items()}
        with suppress(*self._bearable):
            learned.store(self._db, kind, basis, encoded)
        return {name: blobs.decode(data) for name, data in encoded.items()}


def _digest(parts: Iterable[bytes]) -> str:
    return blake2b(b"".join(parts), digest_size=8).hexdigest()


def _flattened(taste: Taste) -> Arrays:
    arrays = {}
    for name, value in taste._asdict().items():
        if isinstance(value, np.ndarray):
            arrays[name] = value
        else:
            arrays |= {f"{name}.{field}": array for field, array in value._asdict().items()}
    return arrays


def _members(arrays: Arrays, name: str, fields: Iterable[str]) -> list[NDArray[Any]]:
    return [arrays[f"{name}.{field}"] for field in fields]
