"""Saved playlists. Each is one row, so it is never half written.

A request that comes with a token leaves a receipt, so that it can be sent again safely.
"""

import os
import time
from itertools import count
from pathlib import Path
from sqlite3 import Row
from typing import NamedTuple

from beets.dbcore.db import Transaction

from ..errors import ConflictError, NotFoundError, SoundalikeError
from ..limits import LONGEST_NAME, MOST_PLAYLISTS, UNDO_SECONDS
from .database import Database

MOST_RECEIPTS = 1000


class Summary(NamedTuple):
    """A playlist's row, without its contents."""

    name: str
    tracks: int
    length: float
    file: Path | None
    file_digest: str
    unsaved: bool
    only_opened: bool
    id: int
    revision: int
    deleted_at: float | None = None


SUMMARY = ", ".join(Summary._fields)


def summaries(db: Database) -> list[Summary]:
    return _summaries(db, "deleted_at IS NULL ORDER BY edited_at DESC")


def deleted(db: Database) -> list[Summary]:
    """Those that can be restored."""
    return _summaries(db, "deleted_at >= ? ORDER BY deleted_at DESC", time.time() - UNDO_SECONDS)


def _summaries(db: Database, where: str, *values: float) -> list[Summary]:
    rows = db.rows(
        f"SELECT {SUMMARY} FROM soundalike_playlists WHERE {db.mine} AND {where}", *values
    )
    return list(map(_summary, rows))


def _summary(row: Row) -> Summary:
    file = Path(os.fsdecode(row["file"])) if row["file"] else None
    return Summary._make(row[: len(Summary._fields)])._replace(file=file)


def version(db: Database) -> str:
    """Changes with anyone's playlists."""
    (row,) = db.rows("SELECT max(id), sum(revision), count(deleted_at) FROM soundalike_playlists")
    return ".".join(str(number or 0) for number in row)


def owners(db: Database) -> list[Database]:
    """Of each listener who has any, configured or not."""
    names = db.column("SELECT DISTINCT listener FROM soundalike_playlists WHERE deleted_at IS NULL")
    return list(map(db.of, names))


def id_named(db: Database, name: str) -> int | None:
    return _ids_by_name(db).get(_tidy(name).casefold())


def load(db: Database, playlist_id: int) -> tuple[Summary, bytes]:
    rows = db.rows(
        f"""SELECT {SUMMARY}, contents FROM soundalike_playlists
            WHERE id = ? AND {db.mine} AND deleted_at IS NULL""",
        playlist_id,
    )
    if not rows:
        raise NotFoundError("there is no such playlist: it may have been deleted")
    return _summary(rows[0]), rows[0]["contents"]


def create(db: Database, summary: Summary, contents: bytes, token: str = "") -> int:
    """Return the id of the new playlist, or of the one that was made with this token."""
    made = "SELECT playlist_id FROM soundalike_receipts WHERE token = ? AND undo IS NULL"
    with db.writing() as tx:
        if earlier := db.column(made, token):
            return int(earlier[0])
        expired = time.time() - UNDO_SECONDS
        tx.mutate("DELETE FROM soundalike_playlists WHERE deleted_at < ?", [expired])
        name = _free_name(db, _tidy(summary.name) or "New playlist")
        new_id = (
            tx.mutate("INSERT INTO soundalike_playlists (listener) VALUES (?)", [db.listener]) or 0
        )
        update(tx, summary._replace(id=new_id, name=name), contents, edited=True)
        write_receipt(tx, token, new_id)
        return new_id


def update(tx: Transaction, summary: Summary, contents: bytes, *, edited: bool) -> bool:
    """Write the playlist, unless another process has since it was loaded."""
    file = bytes(summary.file) if summary.file else None
    edited_at = time.time() if edited else 0
    tx.mutate(
        """UPDATE soundalike_playlists
           SET name = ?, tracks = ?, length = ?, file = ?, file_digest = ?, unsaved = ?,
               only_opened = ?, contents = ?, edited_at = max(edited_at, ?), revision = revision + 1
           WHERE id = ? AND revision = ? AND deleted_at IS NULL""",
        [
            *(summary.name, summary.tracks, summary.length, file, summary.file_digest),
            *(summary.unsaved, summary.only_opened, contents, edited_at),
            *(summary.id, summary.revision),
        ],
    )
    return bool(tx.query("SELECT changes()")[0][0])


def write_receipt(tx: Transaction, token: str, playlist_id: int, undo: bytes | None = None) -> None:
    """With no `undo`, the request made the playlist."""
    if token:
        insert = "INSERT INTO soundalike_receipts VALUES (?, ?, ?)"
        row = tx.mutate(insert, [token, playlist_id, undo])
        tx.mutate("DELETE FROM soundalike_receipts WHERE rowid <= ? - ?", [row, MOST_RECEIPTS])


def undo_given(db: Database, token: str, playlist_id: int) -> bytes | None:
    given = """SELECT undo FROM soundalike_receipts
        WHERE token = ? AND playlist_id = ? AND undo IS NOT NULL"""
    return next(iter(db.column(given, token, playlist_id)), None)


def checked_name(db: Database, name: str, playlist_id: int) -> str:
    if not (name := _tidy(name)):
        raise SoundalikeError("a playlist needs a name")
    if id_named(db, name) not in {None, playlist_id}:
        raise ConflictError(f"another playlist is named {name}: choose another name")
    return name


def delete(db: Database, playlist_id: int) -> None:
    with db.writing() as tx:
        load(db, playlist_id)
        statement = "UPDATE soundalike_playlists SET deleted_at = ? WHERE id = ?"
        tx.mutate(statement, [time.time(), playlist_id])


def restore(db: Database, playlist_id: int) -> None:
    with db.writing() as tx:
        named = f"SELECT name FROM soundalike_playlists WHERE id = ? AND {db.mine} AND deleted_at"
        for name in db.column(named, playlist_id):
            tx.mutate(
                """UPDATE soundalike_playlists
                   SET deleted_at = NULL, name = ?, revision = revision + 1 WHERE id = ?""",
                [_free_name(db, name), playlist_id],
            )


def _tidy(name: str) -> str:
    return " ".join(name.split())[:LONGEST_NAME]


def _ids_by_name(db: Database) -> dict[str, int]:
    return {summary.name.casefold(): summary.id for summary in summaries(db)}


def _free_name(db: Database, name: str) -> str:
    if len(taken := _ids_by_name(db)) >= MOST_PLAYLISTS:
        raise SoundalikeError(f"at most {MOST_PLAYLISTS:,} playlists can be saved: delete some")
    numbered = (f"{name[: LONGEST_NAME - 6]} {n}" if n > 1 else name for n in count(1))
    return next(free for free in numbered if free.casefold() not in taken)
