"""Find the library's items for the entries of a playlist."""

import json
import os
from collections.abc import Iterable
from functools import cache, cached_property, partial
from pathlib import Path

from ..playlists import Entry
from ..playlists.lookup import Known
from ..playlists.matching import Matcher
from . import listings
from .credits import CREDIT_TAGS, Credits, values_of
from .database import Database, as_text
from .listings import Listing
from .playlists import configured_style, folder_of, music_folder

NAME_TAGS = (*CREDIT_TAGS, "artist_credit", "artists_credit", "artist_sort", "artists_sort")


class Finder:
    """Reads the library when first needed, to match any number of playlists."""

    def __init__(self, db: Database) -> None:
        self._db = db

    @cached_property
    def tracks(self) -> list[Known]:
        rows = self._db.rows(
            f"""SELECT id, CAST(path AS BLOB), {as_text("artist", "title")}, coalesce(length, 0),
                    {as_text("album")}, coalesce(track, 0), {as_text("mb_trackid")},
                    json_array({as_text(*NAME_TAGS)})
                FROM items WHERE path IS NOT NULL"""
        )
        paths = os.fsdecode(b"\0".join(row[1] for row in rows)).split("\0") if rows else []
        folder = os.path.join(music_folder(self._db), "")  # Joining each path takes far longer.
        names = cache(partial(_names, Credits(self._db)))
        return [
            Known._make(
                (row[0], path if os.path.isabs(path) else folder + path, *row[2:8], *names(row[8]))
            )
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
        return self._matcher.match(entries, distinct)

    def listings(self, playlist: Path | None, entries: Iterable[Entry]) -> list[Listing | None]:
        """Check the matches against the library, which may have changed since it was read."""
        tracks = self.match(playlist, entries)
        found = listings.with_ids(self._db, (track.id for track in tracks if track))
        current = {(i, self._db.file_at(one.stored_path)): one for i, one in found.items()}
        return [current.get((track.id, Path(track.path))) if track else None for track in tracks]


def _names(credits: Credits, tags: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """From `NAME_TAGS` as JSON, the other names and the sort names of a track's artists."""
    artist, listed, album_artist, credit, each_credit, sort_name, each_sort_name = json.loads(tags)
    others = *credits.artists(artist, listed, album_artist), credit, *values_of(each_credit)
    return others, (sort_name, *values_of(each_sort_name))
