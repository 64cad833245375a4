"""Find the tracks that a playlist's entries stand for, opening no file or URL."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote

from . import Entry
from .endings import Endings, Fit, is_telling
from .lookup import Known, Lookup

# Also such as spotify:track:123.
URL = re.compile(r"[a-z][a-z0-9+.-]+:(//|[^\s/\\.]+$)", re.IGNORECASE)
FILE_URL = re.compile(
    r"file:(//(localhost)?(?=/))?(/(?=[a-z]:))?|(smb|x-file-cifs|nfs|afp|sftp|content):/",
    re.IGNORECASE,
)
# A CUE sheet, or one of the tracks that a sheet cuts from a whole disc.
CUE = re.compile(r"\.cue\b[^.]*$|\.\w{2,4}[/\\]track\d+$", re.IGNORECASE)


class Match(NamedTuple):
    sure: Known | None = None
    namesake: Known | None = None
    """The one track with the entry's file name, where nothing says whose track the entry is."""
    has_album: bool = False
    """The album's folder agrees too, but the one above it may be another artist's."""


class Matcher:
    def __init__(self, tracks: Sequence[Known], music_folder: str, prefix: str = "") -> None:
        self._music_folder, self._prefix = music_folder, prefix
        self._by_path = {os.path.normpath(track.path): track for track in tracks}
        self._endings, self._lookup = Endings(tracks, music_folder), Lookup(tracks)

    def match(self, entries: Iterable[Entry], folders: Sequence[str]) -> list[Known | None]:
        """Return the one track that fits each entry. Relative paths start in `folders`."""
        entries = list(entries)
        matches = [self._match(entry, folders) for entry in entries]
        doubtful: dict[str, dict[str, Known | None]] = defaultdict(dict)
        by_root: dict[str, set[Known]] = defaultdict(set)
        for entry, (sure, namesake, has_album) in zip(entries, matches, strict=True):
            folder = os.path.dirname(entry.location.replace("\\", "/"))
            if not sure and has_album and namesake:
                by_root[os.path.dirname(folder)].add(namesake)
            elif not sure:
                doubtful[folder][entry.location] = namesake
        vouched = {track for one in doubtful.values() for track in self._vouched(one, folders)}
        # Another artist may share an album's name and one title, but hardly two.
        vouched.update(*(tracks for tracks in by_root.values() if len(tracks) > 1))
        return [m.sure or (m.namesake if m.namesake in vouched else None) for m in matches]

    def _match(self, entry: Entry, folders: Sequence[str]) -> Match:
        spellings = list(dict.fromkeys(spellings_of(entry.location, self._prefix)))
        for spelling in spellings:
            for folder in (*folders, self._music_folder):
                if track := self._by_path.get(os.path.normpath(os.path.join(folder, spelling))):
                    return Match(track)
        if CUE.search(entry.location):
            if not entry.seconds:  # Only its length tells a disc's title track from the whole disc.
                return Match()
            spellings = []
        endings = (self._endings.best(spelling, entry) for spelling in spellings)
        fit, tracks = max(endings, key=lambda ending: ending[0], default=(Fit.NONE, []))
        only = tracks[0] if len(tracks) == 1 else None
        if fit is Fit.SURE:
            return Match(only or self._lookup.labelled(entry.label, entry.seconds, tracks))
        return Match(self._lookup.labelled(entry.label, entry.seconds), only, fit is Fit.BY_ALBUM)

    def _vouched(self, namesakes: dict[str, Known | None], folders: Sequence[str]) -> list[Known]:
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
    def _inner_folders(self) -> set[str]:
        """The folders of albums and of artists."""
        root = {os.path.normpath(self._music_folder)}
        albums = set(map(os.path.dirname, self._by_path)) - root
        return albums | (set(map(os.path.dirname, albums)) - root)


def spellings_of(location: str, prefix: str = "") -> Iterator[str]:
    """Yield the paths that a location may mean, the most literal first."""
    if len(location) > 2 and location[0] == location[-1] == '"':
        location = location[1:-1]  # As Windows copies a path.
    if prefix and location.startswith(prefix):
        location = location.removeprefix(prefix).lstrip("/\\")
    if url := FILE_URL.match(location):
        location = location[url.end() :]
        yield unquote(location, errors="surrogateescape")
    elif URL.match(location):
        return
    yield location
    yield os.path.expanduser(location.replace("\\", "/"))
    yield unquote(location, errors="surrogateescape").replace("\\", "/")
