"""The library as the methods see it, learning again whatever has gone out of date."""

from collections.abc import Iterable, Mapping, Sequence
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
from ..recommend.taste import Tags, Taste
from . import blobs, models, sources
from .database import Database
from .recordings import StoredRecordings
from .tracks import Tracks

# Raise this whenever the same lists would give other arrays.
LEARNING_VERSION = 1
Arrays = Mapping[str, NDArray[Any]]
# The graph of a larger library takes too long to build whenever a playlist changes.
QUICK_GRAPH_TRACKS = 3000


class StoredCollection:
    def __init__(
        self,
        db: Database,
        *,
        thorough: bool = False,
        reread: bool = False,
        earlier: "StoredCollection | None" = None,
    ) -> None:
        """What `earlier` has loaded is used again where it still holds."""
        self._db = db
        self.model = models.for_query(db)
        if earlier and earlier.model.edition == self.model.edition:
            earlier.model.files_revision = self.model.files_revision
            self.model = earlier.model
        self.recordings = StoredRecordings(db, self.model["analysis_id"])
        self._tags_basis = f"{LEARNING_VERSION}/{self.model.edition}/{db.revision()}/"
        same_tracks = earlier and earlier._tags_basis == self._tags_basis and earlier.tracks
        self.tracks: Tracks = same_tracks or Tracks(db, self.model["analysis_id"])
        self.changes = sources.look(db, thorough=thorough, reread=reread)
        self.graph_is_behind = False
        # A query can answer from a library that is locked or read-only.
        self._bearable = [] if reread else [SoundalikeError]
        with suppress(*self._bearable):
            sources.save(db, self.changes)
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
        stored_basis, arrays = load(self._db, "taste")
        if stored_basis != self.basis:
            from ..recommend.learning import learn  # Loads SciPy.

            same_tags = stored_basis.startswith(self._tags_basis)
            tags = Tags(*_members(arrays, "tags", Tags._fields)) if same_tags else None
            taste = learn(
                self.model, tags or self.tracks.tags(), self.tracks.lists(self.changes.sources)
            )
            arrays = self.store("taste", self.basis, _flattened(taste))
        return Taste(
            Tags(*_members(arrays, "tags", Tags._fields)),
            Lists(*_members(arrays, "lists", Lists._fields)),
            Lists(*_members(arrays, "artist_lists", Lists._fields)),
            *(arrays[name] for name in Taste._fields[3:]),
        )

    @cached_property
    def graph(self) -> SongGraph:
        basis = f"{self.model.edition}/{_digest([self.taste.weights.tobytes()])}"
        stored_basis, arrays = load(self._db, "graph")
        if stored_basis != basis:
            same_rows = stored_basis.startswith(f"{self.model.id}/")
            self.graph_is_behind = same_rows and row_count(self.model) > QUICK_GRAPH_TRACKS
            if not self.graph_is_behind:
                arrays = self.store("graph", basis, song_graph(self)._asdict())
        return SongGraph(*(arrays[name] for name in SongGraph._fields))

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
            _ = self.taste
        if graph:
            _ = self.graph

    def store(self, kind: str, basis: str, arrays: Arrays) -> Arrays:
        """Return the arrays as they will be read back, so that every query agrees."""
        rows = [(kind, name, basis, blobs.encode(array)) for name, array in arrays.items()]
        with suppress(*self._bearable), self._db.writing() as tx:
            tx.mutate("DELETE FROM soundalike_learned WHERE kind = ?", [kind])
            tx.mutate_many("INSERT INTO soundalike_learned VALUES (?, ?, ?, ?)", rows)
        return {name: blobs.decode(data) for _, name, _, data in rows}


def load(db: Database, kind: str) -> tuple[str, Arrays]:
    """Return what the stored arrays of a kind were learned from, and the arrays."""
    rows = db.rows("SELECT basis, name, data FROM soundalike_learned WHERE kind = ?", kind)
    return rows[0]["basis"] if rows else "", {name: blobs.decode(data) for _, name, data in rows}


def has_graph(db: Database) -> bool:
    return bool(db.rows("SELECT 1 FROM soundalike_learned WHERE kind = 'graph' LIMIT 1"))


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
