"""Store analyses by audio key, and link items to them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..audio import SIGNATURE_SHAPE, Analysis
from ..errors import SoundalikeError
from . import old_keys
from .database import IN_LIST, LINKED, Database, id_list, raise_revision
from .files import File
from .schema import READ_SOURCES_AGAIN

# Shao's variances overflow float16. With the rest in it, a row fits one 4 KB page.
FEATURES_TYPE, COMPACT_TYPE = "<f4", "<f2"
STORE = """REPLACE INTO soundalike_analyses VALUES (
    (SELECT id FROM soundalike_analyses WHERE audio_key = ?), ?, ?, ?, ?, ?, ?, ?)"""

HAD_OTHER_AUDIO = """SELECT 1 FROM soundalike_files JOIN soundalike_analyses a ON a.id = analysis_id
    WHERE item_id = ? AND audio_key != ?"""


class Outcome(NamedTuple):
    """What a worker found in a file: the fields of `audio.Heard`, or a problem."""

    file: File
    key: bytes | None = None
    analysis: Analysis | None = None
    old_key: bytes | None = None
    problem: str | None = None
    retry: bool = False
    """The problem may pass without the file changing."""


def known_keys(db: Database) -> frozenset[bytes]:
    return frozenset(
        db.column("SELECT audio_key FROM soundalike_analyses WHERE version = ?", db.version)
    )


def save(db: Database, outcomes: Sequence[Outcome]) -> None:
    if not outcomes:
        return
    with db.writing() as tx:
        for file, key, analysis, old_key, problem, retry in outcomes:
            if analysis:
                tx.mutate(STORE, [key, key, db.version, *_encode(analysis)])
            elif key and old_key:
                old_keys.replace(db, tx, old_key, key)
            if tx.query(HAD_OTHER_AUDIO, [file.item_id, key]):
                tx.mutate(READ_SOURCES_AGAIN)  # A list that names the file now has another song.
            size, mtime_ns = file.stamp if file.stamp and not retry else (None, None)
            tx.mutate(
                """REPLACE INTO soundalike_files SELECT id, ?, added, ?, ?, ?,
                       (SELECT id FROM soundalike_analyses WHERE audio_key = ?), ?
                   FROM items WHERE id = ?""",
                [file.stored_path, size, mtime_ns, db.version, key, problem, file.item_id],
            )
        raise_revision(tx, "files")


def ids_in_use(db: Database) -> list[int]:
    """The analyses that some item has."""
    linked = f"SELECT analysis_id AS id FROM soundalike_files f JOIN items ON {LINKED}"
    return sorted(set(db.integers(f"{linked} WHERE analysis_id", db.version)))


def in_order_of_audio(db: Database, ids: Sequence[int]) -> list[int]:
    """Keys are hashes, so this order is the same anywhere and any start of it is a fair sample."""
    # With the plus, SQLite reads the small index of keys and not the large table.
    statement = f"SELECT id FROM soundalike_analyses WHERE +id {IN_LIST} ORDER BY audio_key"
    return db.column(statement, id_list(ids))


def fingerprint(db: Database, audio_key: bytes) -> bytes:
    """Empty where no analysis has the key."""
    statement = "SELECT fingerprint FROM soundalike_analyses WHERE audio_key = ?"
    return b"".join(db.column(statement, audio_key))


def load(db: Database, ids: Sequence[int]) -> tuple[Floats, Floats]:
    """Return the features and the halves of these analyses, in their order."""
    return _column(db, "features", ids), _column(db, "halves", ids).reshape(len(ids), 2, -1)


def signatures(db: Database, ids: Sequence[int]) -> Floats:
    return _column(db, "signature", ids).reshape(-1, *SIGNATURE_SHAPE)


def _column(db: Database, name: str, ids: Sequence[int]) -> Floats:
    """Return one kind of descriptor, as a row for each of these analyses."""
    rows = db.rows(f"SELECT id, {name} FROM soundalike_analyses WHERE id {IN_LIST}", id_list(ids))
    by_id = dict(map(tuple, rows))
    if by_id.keys() != set(ids):
        raise SoundalikeError("analyses were pruned during the query: try again")
    dtype = FEATURES_TYPE if name == "features" else COMPACT_TYPE
    return np.frombuffer(b"".join(by_id[i] for i in ids), dtype).reshape(len(ids), -1)


def _encode(analysis: Analysis) -> tuple[float, bytes, bytes, bytes, bytes]:
    return (
        analysis.seconds,
        analysis.fingerprint,
        analysis.features.astype(FEATURES_TYPE).tobytes(),
        analysis.halves.astype(COMPACT_TYPE).tobytes(),
        analysis.signature.astype(COMPACT_TYPE).tobytes(),
    )
