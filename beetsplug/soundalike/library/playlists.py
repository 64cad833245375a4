"""Playlist files as lists of the library's items."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from beets.library import Item

from ..playlists import Entry
from ..playlists.matching import Known, Matcher
from ..playlists.writing import location_of
from . import items
from .database import Database


class Finder:
    """Reads the library once, to match any number of playlists."""

    def __init__(self, db: Database) -> None:
        self._db = db
        rows = db.rows(
            """SELECT id, CAST(path AS BLOB), coalesce(artist, ''), coalesce(title, ''),
                   coalesce(length, 0), coalesce(album, ''), coalesce(track, 0)
               FROM items WHERE path IS NOT NULL"""
        )
        folder = db.lib.directory
        self.tracks = [
            Known(item_id, os.fsdecode(os.path.join(folder, path)), *tags)
            for item_id, path, *tags in rows
        ]
        self._matcher = Matcher(self.tracks, os.fsdecode(folder), db.settings.prefix)

    def match(self, playlist: Path, entries: Iterable[Entry]) -> list[Known | None]:
        folder = os.path.dirname(os.path.abspath(playlist))
        # The configured base comes first, so that what was written reads back the same.
        folders = [_base(self._db, playlist) or folder, folder, os.path.realpath(folder)]
        return [self._matcher.match(entry, list(dict.fromkeys(folders))) for entry in entries]


def entries_for(db: Database, playlist: Path, members: Sequence[Item]) -> list[Entry]:
    base, prefix = _base(db, playlist), db.settings.prefix
    return [
        Entry(location_of(os.fsdecode(item.path), base, prefix), items.label(item), item.length)
        for item in members
    ]


def _base(db: Database, playlist: Path) -> str | None:
    named = {
        "playlist": os.path.dirname(os.path.abspath(playlist)),
        "library": os.fsdecode(db.lib.directory),
        "absolute": None,
    }
    return named.get(db.settings.relative_to, db.settings.relative_to)
