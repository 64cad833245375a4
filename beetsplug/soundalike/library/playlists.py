"""Playlist files as lists of the library's items."""

import os
from collections.abc import Iterable
from pathlib import Path

from beets.library import Item

from ..playlists import Entry
from ..playlists.matching import Known, Matcher
from ..playlists.reading import read_playlist
from ..playlists.writing import location_of, write_playlist
from . import items
from .database import Database


def load(db: Database, path: Path) -> list[int | Entry]:
    """Return an item id for each entry, or the entry itself where no one track fits."""
    entries = read_playlist(path)
    tracks = [Known(*location) for location in items.locations(db)]
    matcher = Matcher(tracks, os.fsdecode(db.lib.directory), db.settings.prefix)
    folder = os.path.dirname(os.path.abspath(path))
    # The configured base comes first, so that what was written reads back the same.
    folders = [_base(db, path) or folder, folder, os.path.realpath(folder)]
    return [matcher.match(entry, folders) or entry for entry in entries]


def save(db: Database, path: Path, members: Iterable[Item | Entry], *, replace: bool) -> None:
    base = _base(db, path)

    def entry_of(item: Item) -> Entry:
        location = location_of(os.fsdecode(item.path), base, db.settings.prefix)
        return Entry(location, items.label(item), item.length)

    entries = (m if isinstance(m, Entry) else entry_of(m) for m in members)
    write_playlist(path, entries, replace=replace)


def _base(db: Database, playlist: Path) -> str | None:
    named = {
        "playlist": os.path.dirname(os.path.abspath(playlist)),
        "library": os.fsdecode(db.lib.directory),
        "absolute": None,
    }
    return named.get(db.settings.relative_to, db.settings.relative_to)
