"""Notice which sources have changed, and keep what each one says."""

import os
import time
import zlib
from collections.abc import Iterator, Sequence
from enum import IntEnum, auto
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import beets

from .. import analyses
from ..database import Database
from . import Source, saved_path
from .finding import candidates

if TYPE_CHECKING:
    from ..marks import Marks

# A scrobbler changes its file with every track, and a long history is slow to read.
LARGE_HISTORY_BYTES = 2 * 10**6
LARGE_HISTORY_REST_SECONDS = 86_400


class Changes(NamedTuple):
    sources: list[Source]
    read: list[Source]
    before: dict[bytes, Source]
    unreachable: list[Path]
    marks: Sequence["Marks"] = ()

    def removed(self) -> list[bytes]:
        return sorted(self.before.keys() - {source.path for source in self.sources})

    def new(self) -> list[Source]:
        return [source for source in self.read if source.path not in self.before]

    def altered(self) -> list[Source]:
        return [s for s in self.read if s.lists != self.before.get(s.path, s).lists]


class Care(IntEnum):
    """How far to go in looking for changes. Each step includes those before it."""

    QUICK = auto()
    EVERY_FOLDER = auto()
    EVERY_TRACK = auto()
    """Also read lists again whose tracks have been removed or replaced."""
    REREAD = auto()


def look(db: Database, care: Care = Care.QUICK) -> Changes:
    """Read the files that need it. This stores nothing."""
    thorough = care >= Care.EVERY_FOLDER
    before = {row["path"]: Source(*row) for row in db.rows("SELECT * FROM soundalike_sources")}
    settings = db.settings
    roots = [*settings.playlists, *settings.history]
    unreachable = [root for root in roots if not os.path.exists(root)]
    revision = db.revision()
    in_use = set(analyses.ids_in_use(db)) if care is Care.EVERY_TRACK and before else set()
    sources, stale = [], []
    for path, is_history, stamp, size in _stamped(db, before, thorough=thorough):
        old = before.get(path)
        if not stamp:
            # What was learned outlasts an unmounted drive, but not a deleted file.
            unmounted = any(map(Path(os.fsdecode(path)).is_relative_to, unreachable))
            sources += [old] if old and unmounted else []
            continue
        current = old and old.stamp == stamp and old.revision in {"", revision}
        if old and care >= Care.EVERY_TRACK:
            current = current and care < Care.REREAD and old.analysis_ids() <= in_use
        if old and (
            current or old.is_left_by_a_plugin(stamp) or (not thorough and _rests(old, size))
        ):
            sources.append(old)
        else:
            stale.append(Source(path, is_history, stamp, revision, time.time()))
    if not stale:
        return Changes(sorted(sources), [], before, unreachable)
    from .reading import SourceReader  # Most queries have nothing to read.

    reader = SourceReader(db)
    read = list(map(reader.read, stale))
    return Changes(sorted(sources + read), read, before, unreachable, reader.marks)


def _stamped(
    db: Database, before: dict[bytes, Source], *, thorough: bool
) -> Iterator[tuple[bytes, bool, str, int]]:
    """Yield each source's path, whether it is history, its stamp if it is there, and its size."""
    setup = _setup(db)
    for path, is_history in candidates(db.settings, before.values(), thorough=thorough).items():
        try:
            status = os.stat(path)
        except OSError:
            yield os.fsencode(path), is_history, "", 0
        else:
            stamp = f"{status.st_size}/{status.st_mtime_ns}/{setup}"
            yield os.fsencode(path), is_history, stamp, status.st_size
    saved = """SELECT name, id, revision FROM soundalike_playlists
        WHERE deleted_at IS NULL AND NOT only_opened"""
    for name, playlist_id, revision in db.rows(saved):
        yield saved_path(name), False, f"{playlist_id}/{revision}", 0


def _setup(db: Database) -> int:
    """A checksum of the settings that decide what is read from a playlist."""
    writers = [beets.config[name] for name in ("smartplaylist", "importfeeds")]
    values = [view.flatten() for view in writers if view.exists() and view.get()]
    settings = db.settings
    tended = [settings.tended] if settings.tended else []
    return zlib.crc32(ascii([settings.relative_to, settings.prefix, values, *tended]).encode())


def _rests(source: Source, size: int) -> bool:
    recent = time.time() - source.read_at < LARGE_HISTORY_REST_SECONDS
    return source.is_history and size > LARGE_HISTORY_BYTES and recent and not source.skipped


def save(db: Database, changes: Changes) -> None:
    if changes.read or changes.removed():
        from .. import marks

        with db.writing() as tx:
            marks.store(tx, *changes.marks, gone=changes.removed())
            places = ", ".join("?" * len(Source._fields))
            tx.mutate_many(f"REPLACE INTO soundalike_sources VALUES ({places})", changes.read)
            gone = [(path,) for path in changes.removed()]
            tx.mutate_many("DELETE FROM soundalike_sources WHERE path = ?", gone)
