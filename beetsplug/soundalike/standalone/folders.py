"""Make a private library list what a folder holds, without touching the files."""

import sqlite3
from collections import defaultdict
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from itertools import groupby
from pathlib import Path
from threading import Event

from beets.library import Item, Library, ReadError
from beets.util import displayable_path

from ..disk import files_under

AUDIO_EXTENSIONS = {
    *(".mp3", ".m4a", ".m4b", ".mp4", ".aac", ".alac", ".flac", ".ogg", ".oga", ".opus"),
    *(".wav", ".aif", ".aiff", ".aifc", ".wv", ".ape", ".mpc", ".wma", ".dsf"),
}

WAIT_SECONDS = 0.2


def audio_in(folder: Path) -> Iterator[Path]:
    return files_under(folder, AUDIO_EXTENSIONS)


def mirror(lib: Library, *folders: Path) -> Iterator[list[str]]:
    """Add, update and drop items to match `folders`, a subfolder at a time.

    After each, yield the files that beets could not read. Only one process may do this at a
    time, or each adds the same files. Such repeats are dropped.
    """
    listed: dict[Path, Item] = {}
    for item in sorted(lib.items(), key=lambda item: item.id or 0):
        if listed.setdefault(item.filepath, item) is not item:
            item.remove(delete=False)
    paths = (path for folder in folders for path in audio_in(folder))
    for _, siblings in groupby(paths, lambda path: path.parent):
        known = {path: listed.pop(path, None) for path in siblings}
        yield _update(lib, known)
    for gone in listed.values():
        gone.remove(delete=False)


def _update(lib: Library, known: dict[Path, Item | None]) -> list[str]:
    unreadable, outdated = [], []
    album_ids, new = {}, defaultdict(list)
    for path, old in known.items():
        try:
            if old and old.mtime == old.current_mtime():
                album_ids[old.album] = old.album_id
                continue
            outdated += [old] if old else []
            item = Item.from_path(path)
        except (ReadError, OSError):
            unreadable.append(displayable_path(path))
            continue
        # A new title clears the mtime, and the file would pass for changed at every run.
        item.title, item.mtime = item.title or displayable_path(path.stem), item.mtime
        new[item.album].append(item)
    with lib.transaction():
        for item in outdated:
            item.remove(delete=False)
        for album, items in new.items():
            if album not in album_ids:
                lib.add_album(items)
                continue
            for item in items:
                item.album_id = album_ids[album]
                lib.add(item)
    return unreadable


@contextmanager
def turn_at(lock: Path, stop: Event) -> Generator[None]:
    """Wait until no other process holds `lock`, or until `stop` is set.

    SQLite's lock works on every system, and ends with its process.
    """
    with closing(sqlite3.connect(lock, timeout=WAIT_SECONDS)) as connection:
        while not stop.is_set() and not connection.in_transaction:
            try:
                connection.execute("BEGIN IMMEDIATE")
            except sqlite3.OperationalError as error:
                if "locked" not in str(error):
                    raise
        yield
