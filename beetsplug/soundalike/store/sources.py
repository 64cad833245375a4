"""What each playlist or history said when it was last read."""

import json
import os
from collections.abc import Iterable
from typing import NamedTuple

from beets.dbcore.db import Transaction

from .database import Database


class Source(NamedTuple):
    name: bytes
    """A file's path. No two sources have the same name."""
    kind: str
    stamp: str = ""
    """What it had when it was read, or "" if it could not be."""
    versions: str = ""
    """Of what else decided how it was read, or "" to read it again."""
    read_at: float = 0
    title: str = ""
    entries: int = 0
    lists: str = "[]"
    """JSON: [analysis ids, weight] for the playlist, or for each listening run."""
    unmatched: int = 0
    examples: str = "[]"
    """JSON: some unmatched entries, as they are spelled."""
    unanalysed: int = 0
    suggested: int = 0
    skipped: str = ""
    """Why nothing is learned from it."""
    is_generated: bool = False
    """Another plugin wrote it."""

    @property
    def has_lists(self) -> bool:
        return self.lists != "[]"

    @property
    def is_all_suggested(self) -> bool:
        return 0 < self.suggested == self.entries

    def weighted_lists(self) -> list[tuple[list[int], float]]:
        return list(map(tuple, json.loads(self.lists)))

    def analysis_ids(self) -> set[int]:
        return set[int]().union(*(ids for ids, _ in json.loads(self.lists)))


def every(db: Database) -> dict[bytes, Source]:
    """This listener's. The next three functions tell of anyone's."""
    rows = db.rows(f"SELECT {', '.join(Source._fields)} FROM soundalike_sources WHERE {db.mine}")
    return {row[0]: Source._make(row) for row in rows}


def names(db: Database) -> list[bytes]:
    return db.column("SELECT name FROM soundalike_sources")


def has(db: Database, name: bytes) -> bool:
    return bool(db.rows("SELECT 1 FROM soundalike_sources WHERE name = ?", name))


def any_under(db: Database, folder: bytes) -> bool:
    inside = os.path.join(folder, b"")
    return bool(db.rows("SELECT 1 FROM soundalike_sources WHERE instr(name, ?) = 1", inside))


def write(db: Database, tx: Transaction, read: Iterable[Source], gone: Iterable[bytes]) -> None:
    places = ", ".join("?" * len(Source._fields))
    tx.mutate_many(
        f"REPLACE INTO soundalike_sources VALUES ('{db.listener}', {places})", list(read)
    )
    tx.mutate_many(
        f"DELETE FROM soundalike_sources WHERE {db.mine} AND name = ?", [(name,) for name in gone]
    )


def expire(tx: Transaction, name: bytes | None = None) -> None:
    """Have one source, or all, read again."""
    tx.mutate("UPDATE soundalike_sources SET versions = '' WHERE name = coalesce(?, name)", [name])
