"""Playlist files as lists of the library's items."""

import os
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

from ..errors import SoundalikeError, writing_to
from ..playlists import Entry
from ..playlists.matching import Known, Matcher
from ..playlists.paths import PathStyle, style_of
from . import listings
from .database import Database
from .listings import Listing

Slot = tuple[int, bool] | Entry
"""An item's id and whether it is a suggestion, or an entry that matches no item."""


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
        paths = os.fsdecode(b"\0".join(row[1] for row in rows)).split("\0") if rows else []
        folder = os.path.join(_music_folder(self._db), "")  # Joining each path takes far longer.
        return [
            Known(row[0], path if os.path.isabs(path) else folder + path, *row[2:])
            for row, path in zip(rows, paths, strict=False)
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

    def listings(self, playlist: Path | None, entries: Iterable[Entry]) -> list[Listing | None]:
        """Check the matches against the library, which may have changed since it was read."""
        tracks = self.match(playlist, entries)
        found = listings.with_ids(self._db, (track.id for track in tracks if track))
        current = {(i, self._db.file_at(one.stored_path)): one for i, one in found.items()}
        return [current.get((track.id, Path(track.path))) if track else None for track in tracks]


def id_in(slot: Slot) -> int | None:
    return None if isinstance(slot, Entry) else slot[0]


def ids_in(slots: Iterable[Slot]) -> list[int]:
    return list(filter(None, map(id_in, slots)))


def entries_for(db: Database, style: PathStyle, slots: Sequence[Slot]) -> list[Entry]:
    found = listings.with_ids(db, ids_in(slots))
    entries = []
    for slot in slots:
        if isinstance(slot, Entry):
            entries.append(slot)
        elif track := found.get(slot[0]):
            location = style.spell(str(db.file_at(track.stored_path)))
            entries.append(Entry(location, track.label, track.length, suggested=slot[1]))
    return entries


def configured_style(db: Database, playlist: Path | None) -> PathStyle:
    """A playlist with no place of its own, such as a download, cannot be the base."""
    named = {
        "playlist": _folder_of(playlist) if playlist else None,
        "library": _music_folder(db),
        "absolute": None,
    }
    settings = db.settings
    return PathStyle(named.get(settings.relative_to, settings.relative_to), settings.prefix)


def own_style(db: Database, playlist: Path, pairs: Sequence[tuple[str, str]]) -> PathStyle:
    """The style of a file, from pairs of an entry's location and its track's path."""
    bases = _folder_of(playlist), _music_folder(db)
    return style_of(pairs, configured_style(db, playlist), bases)


def folder_for_new(db: Database) -> Path:
    """The configured playlist folder, which is made on first use."""
    if not (folder := db.settings.playlist_folder):
        raise SoundalikeError("there is no playlist folder: name one in soundalike.playlists")
    # One that has held playlists is likelier to be on a drive that is not mounted.
    used = "SELECT 1 FROM soundalike_sources WHERE instr(path, ?) = 1"
    if not folder.exists() and db.rows(used, bytes(folder) + os.sep.encode()):
        raise SoundalikeError(f"cannot find {folder}: mount its drive, or create it again")
    with writing_to(folder):
        folder.mkdir(exist_ok=True)
    return folder


def _folder_of(playlist: Path) -> str:
    return os.path.dirname(os.path.abspath(playlist))


def _music_folder(db: Database) -> str:
    return os.fsdecode(db.lib.directory)
