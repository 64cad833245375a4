"""Find the library's items for the entries of a playlist."""

import os
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from ..playlists import Entry
from ..playlists.matching import Known, Matcher
from . import listings
from .database import Database
from .listings import Listing
from .playlists import configured_style, folder_of, music_folder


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
        folder = os.path.join(music_folder(self._db), "")  # Joining each path takes far longer.
        return [
            Known(row[0], path if os.path.isabs(path) else folder + path, *row[2:])
            for row, path in zip(rows, paths, strict=False)
        ]

    @cached_property
    def _matcher(self) -> Matcher:
        return Matcher(self.tracks, music_folder(self._db), self._db.settings.prefix)

    def match(self, playlist: Path | None, entries: Iterable[Entry]) -> list[Known | None]:
        """`playlist` is where the entries stand, if that is known."""
        # The configured base comes first, so that what was written reads back the same.
        folders = [configured_style(self._db, playlist).base]
        if playlist:
            folders += [folder_of(playlist), os.path.realpath(folder_of(playlist))]
        distinct = list(dict.fromkeys(filter(None, folders)))
        return [self._matcher.match(entry, distinct) for entry in entries]

    def listings(self, playlist: Path | None, entries: Iterable[Entry]) -> list[Listing | None]:
        """Check the matches against the library, which may have changed since it was read."""
        tracks = self.match(playlist, entries)
        found = listings.with_ids(self._db, (track.id for track in tracks if track))
        current = {(i, self._db.file_at(one.stored_path)): one for i, one in found.items()}
        return [current.get((track.id, Path(track.path))) if track else None for track in tracks]
