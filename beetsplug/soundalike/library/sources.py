"""Notice which playlists and history files have changed, and keep what each one says."""

import json
import os
import time
import zlib
from collections.abc import Iterator, Sequence
from fnmatch import fnmatch
from pathlib import Path
from typing import NamedTuple

import beets

from ..playlists import EXTENSIONS
from ..walking import files_under
from . import analyses
from .database import Database

# A query looks this far for new playlists, as they may lie among all the music.
QUICK_LOOK_FOLDERS = 200
# A scrobbler changes its file with every track, and a long history is slow to read.
LARGE_HISTORY_BYTES = 2 * 10**6
LARGE_HISTORY_REST_SECONDS = 86_400


class Source(NamedTuple):
    path: bytes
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

    def weighted_lists(self) -> list[tuple[list[int], float]]:
        return list(map(tuple, json.loads(self.lists)))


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


def look(db: Database, *, thorough: bool = False, reread: bool = False) -> Changes:
    """Read the files that need it. This stores nothing."""
    before = {row["path"]: Source(*row) for row in db.rows("SELECT * FROM soundalike_sources")}
    settings = db.settings
    roots = [*settings.playlists, *settings.history]
    unreachable = [root for root in roots if not os.path.exists(root)]
    revision = db.revision() if roots else ""
    setup = _setup(db)
    in_use = set(analyses.ids_in_use(db)) if thorough and before else set()

    def still_there(source: Source) -> bool:
        return all(in_use.issuperset(ids) for ids, _ in source.weighted_lists())

    sources, stale = [], []
    for path, is_history in _candidates(db, before, thorough=thorough).items():
        old = before.get(bytes(path))
        try:
            status = path.stat()
        except OSError:
            # What was learned outlasts an unmounted drive, but not a deleted file.
            sources += [old] if old and any(map(path.is_relative_to, unreachable)) else []
            continue
        stamp = f"{status.st_size}/{status.st_mtime_ns}/{setup}"
        current = old and old.stamp == stamp and old.revision in {"", revision}
        if old and thorough:
            current = current and still_there(old) and not reread
        if old and (current or (not thorough and _rests(old, status.st_size))):
            sources.append(old)
        else:
            stale.append(Source(bytes(path), is_history, stamp, revision, time.time()))
    read = []
    if stale:
        from .source_reader import SourceReader  # Most queries have nothing to read.

        read = list(map(SourceReader(db).read, stale))
    return Changes(sorted(sources + read), read, before, unreachable)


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


def _candidates(db: Database, before: dict[bytes, Source], *, thorough: bool) -> dict[Path, bool]:
    """Map each file to whether it is history."""
    known = [Path(os.fsdecode(path)) for path, source in before.items() if not source.is_history]
    playlists = (
        path
        for root in db.settings.playlists
        for path in _playlists_in(root, known, thorough=thorough)
        if not _ignored(path, root, db.settings.playlists_ignore)
    )
    return dict.fromkeys(playlists, False) | dict.fromkeys(db.settings.history, True)


def _playlists_in(root: Path, known: Sequence[Path], *, thorough: bool) -> Iterator[Path]:
    if os.path.isfile(root):
        yield root
        return
    inside = os.path.join(root, "")
    known = [path for path in known if path == root or str(path).startswith(inside)]
    found = set(
        files_under(root, EXTENSIONS, most_folders=None if thorough else QUICK_LOOK_FOLDERS)
    )
    # Folders that hold known playlists are the likeliest to get new ones.
    for folder in sorted({path.parent for path in known if path not in found and path != root})[
        :QUICK_LOOK_FOLDERS
    ]:
        found.update(files_under(folder, EXTENSIONS, most_folders=1))
    yield from (
        path for path in found.union(known) if path == root or not path.name.startswith(".")
    )


def _ignored(path: Path, root: Path, globs: Sequence[str]) -> bool:
    if not globs:
        return False
    relative = path.relative_to(root)
    names = [str(path), relative.as_posix(), path.name, *relative.parts]
    return any(fnmatch(name, os.path.expanduser(glob)) for glob in globs for name in names)
