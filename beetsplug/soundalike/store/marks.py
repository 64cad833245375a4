"""Which entries of each playlist file were our suggestions when it was last seen."""

import os
from collections.abc import Iterable
from typing import NamedTuple

from beets.dbcore.db import Transaction

from .database import Database


class Marks(NamedTuple):
    path: bytes
    """With links resolved."""
    seen_at: float
    digest: str
    """Of the file without its marks, if it has any."""
    item_ids: str
    """JSON: all its tracks, to know it by under another name."""
    songs: str
    """JSON: a `Reference` to each suggested one."""


def at(db: Database, path: bytes) -> Marks | None:
    rows = db.rows("SELECT * FROM soundalike_marks WHERE path = ?", path)
    return Marks(*rows[0]) if rows else None


def every(db: Database) -> list[Marks]:
    return list(map(Marks._make, db.rows("SELECT * FROM soundalike_marks")))


def paths(db: Database) -> list[bytes]:
    return db.column("SELECT path FROM soundalike_marks")


def write(tx: Transaction, *seen: Marks, gone: Iterable[bytes] = ()) -> None:
    """What was seen later stays. A file that never had marks gets no row."""
    tx.mutate_many(
        """REPLACE INTO soundalike_marks SELECT ?1, ?2, ?3, ?4, ?5
           WHERE coalesce(
               (SELECT seen_at <= ?2 FROM soundalike_marks WHERE path = ?1), ?5 != '[]'
           )""",
        seen,
    )
    deleted = [(os.path.realpath(path),) for path in gone if not os.path.exists(path)]
    tx.mutate_many("DELETE FROM soundalike_marks WHERE path = ?", deleted)
