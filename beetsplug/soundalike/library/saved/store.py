"""Read and write saved playlists. Each is one row, so it is never half written."""

import os
import time
from collections.abc import Generator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from beets.dbcore.db import Transaction

from ...errors import ConflictError, LibraryBusyError, NotFoundError, SoundalikeError
from ...playlists.editing import LONGEST_NAME, UNDO_SECONDS, Contents, Edit
from ..database import Database
from . import receipts

MOST_PLAYLISTS = 10_000
UPDATE = """UPDATE soundalike_playlists
    SET name = ?, contents = ?, file = ?, file_digest = ?, unsaved = ?, only_opened = ?,
        tracks = ?, length = ?, edited_at = max(edited_at, ?), revision = revision + 1
    WHERE id = ? AND revision = ? AND deleted_at IS NULL"""


@dataclass
class Playlist:
    name: str
    contents: Contents = field(default_factory=Contents)
    file: Path | None = None
    file_digest: str = ""
    """Of the file as it was opened or saved."""
    unsaved: bool = False
    only_opened: bool = False
    """Its entries are still its file's, so it has nothing of its own to teach."""
    id: int = 0
    revision: int = 0


class Summary(NamedTuple):
    id: int
    name: str
    revision: int
    tracks: int
    length: float
    file: Path | None
    file_digest: str
    deleted_at: float | None


def summaries(db: Database) -> list[Summary]:
    return _summaries(db, "deleted_at IS NULL ORDER BY edited_at DESC")


def deleted(db: Database) -> list[Summary]:
    """Those that can be restored."""
    return _summaries(db, "deleted_at >= ? ORDER BY deleted_at DESC", time.time() - UNDO_SECONDS)


def _summaries(db: Database, where: str, *values: float) -> list[Summary]:
    columns = ", ".join(Summary._fields)
    rows = db.rows(f"SELECT {columns} FROM soundalike_playlists WHERE {where}", *values)
    return [Summary(*row)._replace(file=_path(row["file"])) for row in rows]


def revision(db: Database) -> str:
    """Changes with any playlist."""
    (row,) = db.rows("SELECT max(id), sum(revision), count(deleted_at) FROM soundalike_playlists")
    return ".".join(str(number or 0) for number in row)


def id_named(db: Database, name: str) -> int | None:
    return _ids_by_name(db).get(_tidy(name).casefold())


def load(db: Database, playlist_id: int) -> Playlist:
    rows = db.rows(
        """SELECT name, contents, file, file_digest, unsaved, only_opened, revision
           FROM soundalike_playlists WHERE id = ? AND deleted_at IS NULL""",
        playlist_id,
    )
    if not rows:
        raise NotFoundError("there is no such playlist: it may have been deleted")
    name, data, file, digest, *flags, revision = rows[0]
    contents = msgspec.json.decode(data, type=Contents)
    unsaved, only_opened = map(bool, flags)
    return Playlist(
        name, contents, _path(file), digest, unsaved, only_opened, playlist_id, revision
    )


def create(db: Database, playlist: Playlist, token: str = "") -> int:
    """Return the id of the new playlist, or of the one that was made with this token."""
    with db.writing() as tx:
        if made := receipts.playlist_made(db, token):
            return made
        expired = time.time() - UNDO_SECONDS
        tx.mutate("DELETE FROM soundalike_playlists WHERE deleted_at < ?", [expired])
        playlist.name = _free_name(db, _tidy(playlist.name) or "New playlist")
        playlist.id = tx.mutate("INSERT INTO soundalike_playlists DEFAULT VALUES") or 0
        _write(tx, _values(playlist, time.time()))
        receipts.write(tx, token, playlist.id)
    playlist.revision += 1
    return playlist.id


def update(db: Database, playlist: Playlist, undo: Edit | None, token: str = "") -> bool:
    """Write the playlist, unless another process has since it was loaded."""
    values = _values(playlist, edited_at=time.time() if undo else 0)
    with db.writing() as tx:
        written = _write(tx, values)
        if written and undo:
            receipts.write(tx, token, playlist.id, undo)
    playlist.revision += written
    return written


@contextmanager
def updating(db: Database, playlist: Playlist) -> Generator[Transaction]:
    """Write the playlist if the block succeeds, and run the block only if it can be written."""
    with db.writing(exclusive=True) as tx:
        if not _write(tx, _values(playlist, time.time())):
            raise LibraryBusyError
        yield tx
    playlist.revision += 1


def _write(tx: Transaction, values: list[Any]) -> bool:
    tx.mutate(UPDATE, values)
    return bool(tx.query("SELECT changes()")[0][0])


def _values(playlist: Playlist, edited_at: float) -> list[Any]:
    contents = playlist.contents
    contents.settle()
    return [
        *(playlist.name, msgspec.json.encode(contents)),
        *(playlist.file and bytes(playlist.file), playlist.file_digest, playlist.unsaved),
        *(playlist.only_opened, len(contents.entries()), contents.seconds(), edited_at),
        *(playlist.id, playlist.revision),
    ]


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
        named = "SELECT name FROM soundalike_playlists WHERE id = ? AND deleted_at"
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


def _path(file: bytes | None) -> Path | None:
    return Path(os.fsdecode(file)) if file else None
