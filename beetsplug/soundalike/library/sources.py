"""Notice which playlists and history files have changed, and keep what each one says."""

import json
import os
import time
import zlib
from collections.abc import Iterator, Sequence
from enum import IntEnum, auto
from fnmatch import fnmatch
from pathlib import Path
from typing import NamedTuple

import beets

from ..phrases import counted
from ..playlists import EXTENSIONS
from ..walking import names_under
from . import analyses
from .database import Database

# A query looks this far for new playlists, as they may lie among all the music.
QUICK_LOOK_FOLDERS = 200
# A scrobbler changes its file with every track, and a long history is slow to read.
LARGE_HISTORY_BYTES = 2 * 10**6
LARGE_HISTORY_REST_SECONDS = 86_400
SAVED = b"saved playlist "


class Source(NamedTuple):
    path: bytes
    """The file's, or for a playlist in the library its `saved_path`."""
    is_history: bool
    stamp: str = ""
    """The file's size and mtime, and the settings, when it was read, or "" to read it again."""
    revision: str = ""
    """The library's revision then, or "" if no change there could match more entries."""
    read_at: float = 0
    entries: int = 0
    lists: str = "[]"
    """JSON: [analysis ids, weight] for the playlist, or for each listening run."""
    unmatched: int = 0
    examples: str = "[]"
    """JSON: the first unmatched entries."""
    unanalysed: int = 0
    suggested: int = 0
    skipped: str = ""
    """Why nothing is learned from it."""

    @property
    def has_lists(self) -> bool:
        return self.lists != "[]"

    @property
    def kind(self) -> str:
        return "history" if self.is_history else "saved" if self.path.startswith(SAVED) else "file"

    @property
    def name(self) -> bytes:
        return (
            self.path.removeprefix(SAVED) if self.kind == "saved" else os.path.basename(self.path)
        )

    def is_at(self, path: bytes) -> bool:
        same_name = self.path[-8:] == path[-8:]  # Spares most a look at the disk.
        return same_name and path in {self.path, os.path.realpath(self.path)}

    def weighted_lists(self) -> list[tuple[list[int], float]]:
        return list(map(tuple, json.loads(self.lists)))

    def analysis_ids(self) -> set[int]:
        return {i for ids, _ in self.weighted_lists() for i in ids}

    def notes(self) -> Iterator[str]:
        """Say what is not learned from, and why."""
        if self.skipped:
            yield f"skipped: {self.skipped}"
            return
        if self.unmatched:
            things = "listens" if self.is_history else "entries"
            yield f"{self.unmatched:,} of {self.entries:,} {things} not matched"
        if self.unanalysed:
            yield f"{self.unanalysed:,} not analysed"
        if self.suggested:
            yield f"{counted(self.suggested, 'suggestion')} of this plugin left out"
        elif not self.has_lists:
            yield "too few tracks to learn from"


class Changes(NamedTuple):
    sources: list[Source]
    read: list[Source]
    before: dict[bytes, Source]
    unreachable: list[Path]

    def removed(self) -> list[bytes]:
        return sorted(self.before.keys() - {source.path for source in self.sources})

    def new(self) -> list[Source]:
        return [source for source in self.read if source.path not in self.before]

    def altered(self) -> list[Source]:
        return [s for s in self.read if s.lists != self.before.get(s.path, s).lists]


def saved_path(name: str) -> bytes:
    return SAVED + name.encode()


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
        if old and (current or (not thorough and _rests(old, size))):
            sources.append(old)
        else:
            stale.append(Source(path, is_history, stamp, revision, time.time()))
    read = []
    if stale:
        from .source_reader import SourceReader  # Most queries have nothing to read.

        read = list(map(SourceReader(db).read, stale))
    return Changes(sorted(sources + read), read, before, unreachable)


def _stamped(
    db: Database, before: dict[bytes, Source], *, thorough: bool
) -> Iterator[tuple[bytes, bool, str, int]]:
    """Yield each source's path, whether it is history, its stamp if it is there, and its size."""
    setup = _setup(db)
    for path, is_history in _candidates(db, before, thorough=thorough).items():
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
    return zlib.crc32(ascii([db.settings.relative_to, db.settings.prefix, values]).encode())


def _rests(source: Source, size: int) -> bool:
    recent = time.time() - source.read_at < LARGE_HISTORY_REST_SECONDS
    return source.is_history and size > LARGE_HISTORY_BYTES and recent and not source.skipped


def save(db: Database, changes: Changes) -> None:
    if changes.read or changes.removed():
        with db.writing() as tx:
            places = ", ".join("?" * len(Source._fields))
            tx.mutate_many(f"REPLACE INTO soundalike_sources VALUES ({places})", changes.read)
            gone = [(path,) for path in changes.removed()]
            tx.mutate_many("DELETE FROM soundalike_sources WHERE path = ?", gone)


def _candidates(db: Database, before: dict[bytes, Source], *, thorough: bool) -> dict[str, bool]:
    """Map each file to whether it is history. Path objects would take a query too long."""
    known = [os.fsdecode(path) for path, source in before.items() if not source.is_history]
    globs = db.settings.playlists_ignore
    playlists = (
        path
        for root in db.settings.playlists
        for path in _playlists_in(str(root), known, thorough=thorough)
        if not (globs and _ignored(Path(path), root, globs))
    )
    return dict.fromkeys(playlists, False) | dict.fromkeys(map(str, db.settings.history), True)


def _playlists_in(root: str, known: Sequence[str], *, thorough: bool) -> Iterator[str]:
    if os.path.isfile(root) or root in known:
        yield root
        return
    inside = os.path.join(root, "")
    found = set(
        names_under(root, EXTENSIONS, most_folders=None if thorough else QUICK_LOOK_FOLDERS)
    )
    unseen = {path for path in known if path not in found and path.startswith(inside)}
    # Folders that hold known playlists are the likeliest to get new ones.
    for folder in sorted(set(map(os.path.dirname, unseen)))[:QUICK_LOOK_FOLDERS]:
        found.update(names_under(folder, EXTENSIONS, most_folders=1))
    yield from (path for path in found | unseen if path[path.rfind(os.sep) + 1] != ".")


def _ignored(path: Path, root: Path, globs: Sequence[str]) -> bool:
    relative = path.relative_to(root)
    names = [str(path), relative.as_posix(), path.name, *relative.parts]
    return any(fnmatch(name, os.path.expanduser(glob)) for glob in globs for name in names)
