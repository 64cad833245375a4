"""Which items have been analysed, and whether their files have changed since."""

import json
import os
from collections.abc import Iterable, Sequence
from enum import Enum, auto
from typing import NamedTuple

from beets.util import syspath

from ..disk import Stamp
from ..errors import RUN_ANALYZE, NotAnalysedError
from ..phrases import shown
from ..track import Track
from .database import IN_LIST, STORED_PATH, Database, id_list

SAMPLED_FILES = 50


class State(Enum):
    NEW = auto()
    CHANGED = auto()
    """Retagged, moved or replaced: only its audio key can tell which."""
    ANALYSED = auto()
    FAILED = auto()
    MISSING = auto()


class File(NamedTuple):
    """An item's file as it is now, against what was recorded of it."""

    item_id: int
    stored_path: bytes
    path: str
    state: State
    stamp: Stamp | None
    analysis_id: int | None
    """Set only where the analysis is known to be this item's."""
    problem: str | None

    def __str__(self) -> str:
        return f"{shown(self.path)}: {self.problem or 'not analysed yet'}"


class Coverage(NamedTuple):
    tracks: int
    analysed: int
    waiting: int


def survey(db: Database, item_ids: Iterable[int] | None = None) -> list[File]:
    """Compare the given items' files, or all, with what was recorded of them."""
    where, values = ("1", []) if item_ids is None else (f"id {IN_LIST}", [id_list(item_ids)])
    rows = db.rows(
        f"""SELECT id, {STORED_PATH}, f.path, size, mtime_ns, analysis_id, problem
            FROM items LEFT JOIN soundalike_files f ON {db.link}
            WHERE {where} ORDER BY id""",
        *values,
    )
    files = []
    for item_id, stored_path, seen_path, size, mtime_ns, analysis_id, problem in rows:
        path, same_path = db.path_of(stored_path), stored_path == seen_path
        try:
            stamp = Stamp.of(syspath(path))
        except OSError as error:
            kept = analysis_id if same_path else None
            files.append(
                File(item_id, stored_path, path, State.MISSING, None, kept, error.strerror)
            )
            continue
        if same_path and stamp == (size, mtime_ns):
            state = State.FAILED if problem else State.ANALYSED
        else:
            state, analysis_id = State.CHANGED if seen_path else State.NEW, None
        files.append(File(item_id, stored_path, path, state, stamp, analysis_id, problem))
    return files


def unsettled(db: Database) -> tuple[list[File], int]:
    """Survey all but the files that are analysed and unchanged. Also count the items.

    This costs little more than a `stat` of each file, since the rest gets no objects.
    """
    (row,) = db.rows(
        """SELECT CAST(group_concat(f.path, char(1)) AS BLOB), group_concat(size),
                group_concat(mtime_ns), json_group_array(item_id), (SELECT count(*) FROM items)
            FROM items JOIN soundalike_files f ON item_id = items.id
            WHERE f.version = ? AND f.path = CAST(items.path AS BLOB)
                AND analysis_id AND size IS NOT NULL AND NOT instr(f.path, x'01')""",
        db.version,
    )
    paths, sizes, mtimes, ids, count = row
    settled, folder = json.loads(ids), os.path.join(db.lib.directory, b"")
    stored = zip(
        paths.split(b"\1") if paths else [],
        *(json.loads(f"[{x or ''}]") for x in (sizes, mtimes)),
        strict=True,
    )
    for place, (path, size, mtime_ns) in enumerate(stored):
        try:
            status = os.stat(path if path[:1] == b"/" else folder + path)
            if status.st_size != size or status.st_mtime_ns != mtime_ns:
                settled[place] = None
        except OSError:  # Or a path that Windows spells otherwise, which `survey` knows.
            settled[place] = None
    if len(settled) == count and None not in settled:
        return [], count
    return survey(db, set(db.integers("SELECT id FROM items")).difference(settled)), count


def playable(db: Database, tracks: Sequence[Track]) -> list[Track]:
    """Drop those whose files are missing, unless all are: a playlist can then be made for later."""
    present = [track for track in tracks if track.is_present()]
    return list(tracks) if len(present) < len(tracks) and all_seem_missing(db) else present


def all_seem_missing(db: Database) -> bool:
    """As when the music's drive is not mounted. This looks at files from all over the library."""
    (last,) = db.column("SELECT coalesce(max(id), 0) FROM items")
    following = f"SELECT {STORED_PATH} FROM items WHERE id > ? LIMIT 1"
    starts = (last * step // SAMPLED_FILES for step in range(SAMPLED_FILES))
    paths = (db.path_of(path) for i in starts for path in db.column(following, i))
    return not any(os.path.isfile(syspath(path)) for path in paths)


def any_waiting(db: Database) -> bool:
    """Far quicker than `coverage`. It counts rows, and looks at the newest item."""
    (waiting,) = db.column(
        f"""SELECT (SELECT count(*) FROM items) > (SELECT count(*) FROM soundalike_files)
            OR NOT EXISTS (SELECT 1 FROM {db.linked}
                WHERE items.id = (SELECT max(id) FROM items))"""
    )
    return bool(waiting)


def coverage(db: Database) -> Coverage:
    """Count from the tables alone, without looking at any file."""
    (row,) = db.rows(
        f"""SELECT count(*), count(analysis_id), count(*) - count(item_id)
           FROM items LEFT JOIN soundalike_files f ON {db.link}"""
    )
    return Coverage(*row)


def any_analysed(db: Database) -> bool:
    return bool(db.rows(f"SELECT 1 FROM {db.linked} WHERE analysis_id LIMIT 1"))


def require_analyses(db: Database) -> None:
    if any_analysed(db):
        return
    tracks, _, waiting = coverage(db)
    if tracks and not waiting:
        raise NotAnalysedError("no track could be analysed: `beet soundalike status` says why")
    if db.rows("SELECT 1 FROM soundalike_files WHERE version != ? LIMIT 1", db.version):
        raise NotAnalysedError(
            f"no tracks are analysed with this release and `excerpts` setting: {RUN_ANALYZE}"
        )
    raise NotAnalysedError


def analysis_ids(db: Database, item_ids: Iterable[int] | None = None) -> dict[int, int]:
    """The analysis of each of these items, or of all, that has one."""
    some, values = ("1", []) if item_ids is None else (f"item_id {IN_LIST}", [id_list(item_ids)])
    rows = db.rows(
        f"SELECT item_id, analysis_id FROM {db.linked} WHERE analysis_id AND {some} ORDER BY 1",
        *values,
    )
    return dict(map(tuple, rows))


def one_for_each(db: Database, analysis_ids: Iterable[int]) -> list[File]:
    """Survey one file of each of these analyses."""
    firsts = (
        f"SELECT min(item_id) FROM {db.linked} WHERE analysis_id {IN_LIST} GROUP BY analysis_id"
    )
    return survey(db, db.column(firsts, id_list(analysis_ids)))
