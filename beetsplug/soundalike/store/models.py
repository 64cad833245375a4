"""A model's arrays: part 0 holds what was fitted, and each later part some tracks.

Its rows are analyses, not items, so nothing that happens to items can put a row
on the wrong song.
"""

import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from beets.dbcore.db import Transaction
from numpy.typing import NDArray

from ..audio.descriptors import MUSICNN
from ..errors import SoundalikeError
from ..model import MODEL_VERSION
from . import blobs
from .cache import Arrays, Versions
from .database import Database


class StoredModel(Mapping[str, NDArray[Any]]):
    """Loads each array when it is first used."""

    def __init__(self, db: Database, row: Mapping[str, Any]) -> None:
        self._db = db
        self._loaded: dict[str, NDArray[Any]] = {}
        self.id: int = row["id"]
        self.parts: int = row["parts"]
        self.fitted_tracks: int = row["fitted_tracks"]
        self.versions = Versions(model=self.id, parts=self.parts, files=row["files_revision"])

    def __getitem__(self, name: str) -> NDArray[Any]:
        if name not in self._loaded:
            parts = self._db.column(
                """SELECT data FROM soundalike_arrays
                   WHERE model_id = ? AND name = ? AND part < ? ORDER BY part""",
                *(self.id, name, self.parts),
            )
            if not parts:
                raise SoundalikeError("the model was replaced while in use: try again")
            self._loaded[name] = blobs.decode(*parts)
        return self._loaded[name]

    def is_stored(self) -> bool:
        """Once it is not, its rows may name analyses that are gone, or are other tracks' now."""
        return bool(self._db.rows("SELECT 1 FROM soundalike_models WHERE id = ?", self.id))

    def take_over(self, earlier: "StoredModel") -> None:
        """Share what an earlier reading of the same model has loaded."""
        if earlier.versions.agree(self.versions, "model", "parts"):
            self._loaded = earlier._loaded

    def load_all(self) -> None:
        """Outlast the stored arrays, which a later refit deletes."""
        self._loaded |= {name: self[name] for name in self}

    def __iter__(self) -> Iterator[str]:
        names = "SELECT DISTINCT name FROM soundalike_arrays WHERE model_id = ?"
        return iter(self._db.column(names, self.id))

    def __len__(self) -> int:
        return sum(1 for _ in self)


def current(db: Database) -> StoredModel | None:
    rows = db.rows("SELECT * FROM soundalike_models WHERE parts ORDER BY id DESC LIMIT 1")
    return StoredModel(db, dict(rows[0])) if rows and rows[0]["version"] == version(db) else None


def create(
    db: Database, fitted: Arrays, parts: Iterable[Arrays], *, tracks: int, files_version: int
) -> None:
    """Write a new model in short transactions. The last one puts it in use."""
    with db.writing() as tx:
        # The current model stays until the next refit, for queries that are reading it.
        older = "< (SELECT max(id) FROM soundalike_models WHERE parts)"
        tx.mutate(f"DELETE FROM soundalike_arrays WHERE model_id {older}")
        tx.mutate(f"DELETE FROM soundalike_models WHERE id {older}")
        # By the clock, so that no model has the id of one from before an `uninstall`.
        model_id = tx.mutate(
            """INSERT INTO soundalike_models (id, version, fitted_tracks)
               SELECT max(?, coalesce(max(id), 0) + 1), ?, ? FROM soundalike_models""",
            [time.time_ns() // 10**6, version(db), tracks],
        )
        assert model_id is not None
        _write_part(tx, model_id, 0, fitted)
    part = 0
    for part, arrays in enumerate(parts, 1):
        with db.writing() as tx:
            _write_part(tx, model_id, part, arrays)
    with db.writing() as tx:
        _publish(tx, model_id, part + 1, files_version)


def extend(db: Database, model: StoredModel, parts: Sequence[Arrays], files_version: int) -> bool:
    """Return False if another process has come first, perhaps with other tracks."""
    with db.writing() as tx:
        latest = current(db)
        if not (latest and latest.versions.agree(model.versions, "model", "parts")):
            return False
        for part, arrays in enumerate(parts, model.parts):
            _write_part(tx, model.id, part, arrays)
        _publish(tx, model.id, model.parts + len(parts), files_version)
        return True


def clear(db: Database) -> None:
    with db.writing() as tx:
        for table in "models", "arrays", "learned":
            tx.mutate(f"DELETE FROM soundalike_{table}")


def version(db: Database) -> str:
    musicnn = f"/{MUSICNN.name}{MUSICNN.version}" if db.settings.musicnn else ""
    return f"{MODEL_VERSION}/{db.version}{musicnn}"


def _write_part(tx: Transaction, model_id: int, part: int, arrays: Arrays) -> None:
    for name, array in arrays.items():
        tx.mutate(
            "INSERT INTO soundalike_arrays VALUES (?, ?, ?, ?)",
            [model_id, name, part, blobs.encode(array)],
        )


def _publish(tx: Transaction, model_id: int, parts: int, files_version: int) -> None:
    tx.mutate(
        "UPDATE soundalike_models SET parts = ?, files_revision = ? WHERE id = ?",
        [parts, files_version, model_id],
    )
