"""Find the tracks that a playlist's entries stand for, opening no file or URL."""

import os
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ..store import tracks
from ..store.database import Database
from ..track import Track
from . import Entry, styles
from .endings import Endings, Fit, file_key, is_telling
from .lookup import Lookup
from .paths import CUE, spellings_of


class Match(NamedTuple):
    sure: int | None = None
    namesake: Track | None = None
    """The one track with the entry's file name, where nothing says whose track the entry is."""
    has_album: bool = False
    """The album's folder agrees too, but the one above it may be another artist's."""


class Matcher:
    """Reads each index of the library when first needed, to match any number of playlists."""

    def __init__(self, db: Database) -> None:
        self._db, self._roster = db, tracks.roster_of(db)
        self.lookup = Lookup(db, self._roster)

    def match(self, playlist: Path | None, entries: Sequence[Entry]) -> list[Track | None]:
        """Return the one track that fits each entry. `playlist` is where they stand, if known."""
        ids = self._match(entries, styles.folders_for_reading(self._db, playlist))
        found = tracks.by_id(self._db, filter(None, ids), self._roster)
        # The library may have changed since its paths were read.
        current = {i: track for i, track in found.items() if self._by_path.get(track.path) == i}
        return [current.get(i or 0) for i in ids]

    def _match(self, entries: Sequence[Entry], folders: Sequence[str]) -> list[int | None]:
        prefix = self._db.settings.prefix
        spellings = [list(dict.fromkeys(spellings_of(e.location, prefix))) for e in entries]
        exact = [self._at(paths, folders) for paths in spellings]
        keys = {
            file_key(p) for paths, i in zip(spellings, exact, strict=True) if not i for p in paths
        }
        namesakes = tracks.by_id(self._db, self._with_keys(keys), self._roster)
        endings = Endings(namesakes.values(), self._db.music_folder)
        matches = [
            Match(item_id) if item_id else self._loosely(entry, paths, endings)
            for entry, paths, item_id in zip(entries, spellings, exact, strict=True)
        ]
        doubtful: dict[str, dict[str, Track | None]] = defaultdict(dict)
        by_root: dict[str, set[Track]] = defaultdict(set)
        for entry, (sure, namesake, has_album) in zip(entries, matches, strict=True):
            folder = os.path.dirname(entry.location.replace("\\", "/"))
            if not sure and has_album and namesake:
                by_root[os.path.dirname(folder)].add(namesake)
            elif not sure:
                doubtful[folder][entry.location] = namesake
        vouched = {track for one in doubtful.values() for track in self._vouched(one, folders)}
        # Another artist may share an album's name and one title, but hardly two.
        vouched.update(*(some for some in by_root.values() if len(some) > 1))
        return [
            sure or (namesake.id if namesake and namesake in vouched else None)
            for sure, namesake, _ in matches
        ]

    def _at(self, spellings: list[str], folders: Sequence[str]) -> int | None:
        for spelling in spellings:
            for folder in (*folders, self._db.music_folder):
                if item_id := self._by_path.get(os.path.normpath(os.path.join(folder, spelling))):
                    return item_id
        return None

    def _with_keys(self, file_keys: set[str]) -> list[int]:
        return [item_id for key in file_keys for item_id in self._by_file_key.get(key, [])]

    def _loosely(self, entry: Entry, spellings: list[str], endings: Endings) -> Match:
        if CUE.search(entry.location):
            if not entry.seconds:  # Only its length tells a disc's title track from the whole disc.
                return Match()
            spellings = []
        fits = (endings.best(spelling, entry) for spelling in spellings)
        fit, fitting = max(fits, key=lambda found: found[0], default=(Fit.NONE, []))
        only = fitting[0] if len(fitting) == 1 else None
        if fit is Fit.SURE and only:
            return Match(only.id)
        among = {track.id for track in fitting} if fit is Fit.SURE else ()
        labelled = self.lookup.labelled(entry.label, entry.seconds, among)
        return Match(labelled.id if labelled else None, only, fit is Fit.BY_ALBUM)

    def _vouched(self, namesakes: dict[str, Track | None], folders: Sequence[str]) -> list[Track]:
        """Of the namesakes of one folder's entries, those that are no coincidence.

        Another album shares a name or two with the library, but not most of its names.
        """
        found = {location: track for location, track in namesakes.items() if track}
        telling = [location for location in found if is_telling(location)]
        # In a list that lies among music, a bare name means the file beside it.
        is_coincidence = len(telling) == 1 and any(
            os.path.normpath(folder) in self._inner_folders
            or os.path.exists(os.path.join(folder, telling[0]))
            for folder in folders
        )
        if is_coincidence or 2 * len(found) <= len(namesakes):
            return []
        albums = {os.path.dirname(found[location].path) for location in telling}
        return [track for track in found.values() if os.path.dirname(track.path) in albums]

    @cached_property
    def _by_path(self) -> dict[str, int]:
        return tracks.paths(self._db)

    @cached_property
    def _by_file_key(self) -> dict[str, list[int]]:
        index = defaultdict(list)
        for path, item_id in self._by_path.items():
            index[file_key(path)].append(item_id)
        return index

    @cached_property
    def _inner_folders(self) -> set[str]:
        """The folders of albums and of artists."""
        root = {os.path.normpath(self._db.music_folder)}
        albums = set(map(os.path.dirname, self._by_path)) - root
        return albums | (set(map(os.path.dirname, albums)) - root)
