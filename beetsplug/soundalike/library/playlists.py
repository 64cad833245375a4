"""Playlist files as lists of the library's items."""

import os
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

from beets.library import Item

from ..playlists import Entry
from ..playlists.matching import Known, Matcher
from ..playlists.paths import PathStyle, style_of
from . import items
from .database import Database


class Finder:
    """Reads the library when first needed, to match any number of playlists."""

    def __init__(self, db: Database) -> None:
        self._db = db

    @cached_property
    def tracks(self) -> list[Known]:
        rows = self._db.rows(
            """SELECT id, CAST(path AS BLOB), coalesce(artist, ''), coalesce(title, ''),
                   coalesce(length, 0), coalesce(album, ''), coalesce(track, 0)
               FROM items WHERE path IS NOT NULL"""
        )
        folder = self._db.lib.directory
        return [
            Known(item_id, os.fsdecode(os.path.join(folder, path)), *tags)
            for item_id, path, *tags in rows
        ]

    @cached_property
    def _matcher(self) -> Matcher:
        return Matcher(self.tracks, _music_folder(self._db), self._db.settings.prefix)

    def match(self, playlist: Path | None, entries: Iterable[Entry]) -> list[Known | None]:
        """`playlist` is where the entries stand, if that is known."""
        # The configured base comes first, so that what was written reads back the same.
        folders = [configured_style(self._db, playlist).base]
        if playlist:
            folders += [_folder_of(playlist), os.path.realpath(_folder_of(playlist))]
        distinct = list(dict.fromkeys(filter(None, folders)))
        return [self._matcher.match(entry, distinct) for entry in entries]


def entries_for(style: PathStyle, members: Sequence[Item]) -> list[Entry]:
    return [
        Entry(style.spell(os.fsdecode(item.path)), items.label(item), item.length)
        for item in members
    ]


def configured_style(db: Database, playlist: Path | None) -> PathStyle:
    """A playlist with no place of its own, such as a download, cannot be the base."""
    named = {
        "playlist": _folder_of(playlist) if playlist else None,
        "library": _music_folder(db),
        "absolute": None,
    }
    settings = db.settings
    return PathStyle(named.get(settings.relative_to, settings.relative_to), settings.prefix)


def own_style(
    db: Database, playlist: Path, entries: Sequence[Entry], tracks: Sequence[Known | None]
) -> PathStyle:
    """The style in which a file's entries name their tracks."""
    pairs = [(e.location, track.path) for e, track in zip(entries, tracks, strict=True) if track]
    bases = _folder_of(playlist), _music_folder(db)
    return style_of(pairs, configured_style(db, playlist), bases)


def _folder_of(playlist: Path) -> str:
    return os.path.dirname(os.path.abspath(playlist))


def _music_folder(db: Database) -> str:
    return os.fsdecode(db.lib.directory)
