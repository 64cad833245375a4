"""Keep the stored model in step with the analyses.

Its rows are analyses, not items, so nothing that happens to items can put a row
on the wrong song.
"""

import time
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from beets.dbcore.db import Transaction
from numpy.typing import NDArray

from .. import model
from ..arrays import Ints
from ..errors import NotAnalysedError, SoundalikeError
from ..model import emd
from . import analyses, blobs
from .database import Database

# A library this small is fitted in about a second, so every change refits it.
SMALL_LIBRARY = 1000
REFIT_GROWTH = 1.2
# A query refits only after an interrupted analysis has left the model this far behind.
QUERY_REFIT_GROWTH = 2


class StoredModel(Mapping[str, NDArray[Any]]):
    """Loads each array when it is first used."""

    def __init__(self, db: Database, row: Mapping[str, Any]) -> None:
        self._db = db
        self._loaded: dict[str, NDArray[Any]] = {}
        self.id: int = row["id"]
        self.parts: int = row["parts"]
        self.edition = f"{self.id}/{self.parts}"
        self.fitted_tracks: int = row["fitted_tracks"]
        self.files_revision: int = row["files_revision"]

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

    def load_all(self) -> None:
        """Outlast the stored arrays, which a later refit deletes."""
        self._loaded |= {name: self[name] for name in self}

    def __iter__(self) -> Iterator[str]:
        names = "SELECT DISTINCT name FROM soundalike_arrays WHERE model_id = ?"
        return iter(self._db.column(names, self.id))

    def __len__(self) -> int:
        return sum(1 for _ in self)


def rows_of(ids_by_row: Ints, analysis_ids: Sequence[int]) -> Ints:
    """Return the row of each analysis, or -1 where it has none."""
    wanted = np.asarray(analysis_ids, int)
    rows = np.full(max(ids_by_row.max(), wanted.max(initial=0)) + 1, -1, np.int32)
    rows[ids_by_row] = np.arange(len(ids_by_row), dtype=np.int32)
    found: Ints = rows[wanted]
    return found


def for_query(db: Database) -> StoredModel:
    """Return a model that holds every analysed track."""
    stored = _current(db)
    if not stored or stored.files_revision != db.state("files_revision"):
        update(db, for_query=True)
        stored = _current(db)
    if not stored:
        raise NotAnalysedError
    return stored


def update(db: Database, *, for_query: bool = False) -> None:
    """Add the tracks that the model lacks, or refit it if they are many."""
    revision = db.state("files_revision")
    ids = analyses.ids_in_use(db)
    stored = _current(db)
    if not ids:
        return
    if not stored:
        _refit(db, ids, revision)
        return
    new = np.array(ids)[rows_of(stored["analysis_id"], ids) < 0].tolist()
    placed = len(stored["analysis_id"]) + len(new)
    if for_query:
        outgrown = placed >= QUERY_REFIT_GROWTH * stored.fitted_tracks
    else:
        # Tracks added and tracks removed both count.
        drift = placed / min(stored.fitted_tracks, len(ids))
        outgrown = drift > (1 if len(ids) <= SMALL_LIBRARY else REFIT_GROWTH)
    if outgrown:
        _refit(db, ids, revision)
    elif new or stored.files_revision != revision:
        _extend(db, stored, new, revision)


def refit(db: Database) -> None:
    revision = db.state("files_revision")
    if not (ids := analyses.ids_in_use(db)):
        raise NotAnalysedError
    _refit(db, ids, revision)


def clear(db: Database) -> None:
    with db.writing() as tx:
        for table in "models", "arrays", "learned":
            tx.mutate(f"DELETE FROM soundalike_{table}")


def _version(db: Database) -> str:
    return f"{model.MODEL_VERSION}/{db.version}"


def _current(db: Database) -> StoredModel | None:
    rows = db.rows("SELECT * FROM soundalike_models WHERE parts ORDER BY id DESC LIMIT 1")
    return StoredModel(db, dict(rows[0])) if rows and rows[0]["version"] == _version(db) else None


def _refit(db: Database, ids: list[int], revision: int) -> None:
    """Write a new model in short transactions. The last one puts it in use."""
    ids = analyses.in_order_of_audio(db, ids)
    fitted = model.fit(*analyses.load(db, ids[: model.SAMPLE_SIZE]))
    with db.writing() as tx:
        # The current model stays until the next refit, for queries that are reading it.
        older = "< (SELECT max(id) FROM soundalike_models WHERE parts)"
        tx.mutate(f"DELETE FROM soundalike_arrays WHERE model_id {older}")
        tx.mutate(f"DELETE FROM soundalike_models WHERE id {older}")
        # By the clock, so that no model has the id of one from before an `uninstall`.
        model_id = tx.mutate(
            """INSERT INTO soundalike_models (id, version, fitted_tracks)
               SELECT max(?, coalesce(max(id), 0) + 1), ?, ? FROM soundalike_models""",
            [time.time_ns() // 10**6, _version(db), len(ids)],
        )
        assert model_id is not None
        _write_part(tx, model_id, 0, fitted)
    part = 0
    for part, arrays in enumerate(_placed(db, fitted, ids), 1):
        with db.writing() as tx:
            _write_part(tx, model_id, part, arrays)
    with db.writing() as tx:
        _publish(tx, model_id, part + 1, revision)


def _extend(db: Database, stored: StoredModel, ids: list[int], revision: int) -> None:
    parts = list(_placed(db, stored, analyses.in_order_of_audio(db, ids)))
    with db.writing() as tx:
        latest = _current(db)
        if latest and latest.edition == stored.edition:
            for part, arrays in enumerate(parts, stored.parts):
                _write_part(tx, stored.id, part, arrays)
            _publish(tx, stored.id, stored.parts + len(parts), revision)
            return
    update(db, for_query=True)  # Another process came first, perhaps with other tracks.


def _placed(db: Database, fitted: model.Model, ids: list[int]) -> Iterator[dict[str, NDArray[Any]]]:
    for start in range(0, len(ids), model.PLACED_AT_ONCE):
        some = ids[start : start + model.PLACED_AT_ONCE]
        yield {
            "analysis_id": np.array(some),
            "summary": emd.summaries(analyses.signatures(db, some)),
            **model.place(fitted, *analyses.load(db, some)),
        }


def _write_part(tx: Transaction, model_id: int, part: int, arrays: model.Model) -> None:
    for name, array in arrays.items():
        tx.mutate(
            "INSERT INTO soundalike_arrays VALUES (?, ?, ?, ?)",
            [model_id, name, part, blobs.encode(array)],
        )


def _publish(tx: Transaction, model_id: int, parts: int, revision: int) -> None:
    tx.mutate(
        "UPDATE soundalike_models SET parts = ?, files_revision = ? WHERE id = ?",
        [parts, revision, model_id],
    )
