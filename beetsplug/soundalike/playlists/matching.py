"""Find the tracks that a playlist's entries stand for, opening no file or URL."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote

from . import Entry
from .endings import Endings, Fit, is_telling
from .lookup import LENGTH_TOLERANCE, Known, Lookup

__all__ = ["LENGTH_TOLERANCE", "Known", "Matcher"]

# Also such as spotify:track:123.
URL = re.compile(r"[a-z][a-z0-9+.-]+:(//|[^\s/\\.]+$)", re.IGNORECASE)
FILE_URL = re.compile(
    r"file:(//(localhost)?(?=/))?(/(?=[a-z]:))?|(smb|x-file-cifs|nfs|afp|sftp|content):/",
    re.IGNORECASE,
)
# A CUE sheet, or one of the tracks that a sheet cuts from a whole disc.
CUE = re.compile(r"\.cue\b[^.]*$|\.\w{2,4}[/\\]track\d+$", re.IGNORECASE)


class Match(NamedTuple):
    track: Known | None
    by_name_alone: bool = False
    """Whether the entry gives too little of a path to say whose track it is."""


class Matcher:
    def __init__(self, tracks: Sequence[Known], music_folder: str, prefix: str = "") -> None:
        self._music_folder, self._prefix = music_folder, prefix
        self._by_path = {os.path.normpath(track.path): track for track in tracks}
        self._endings, self._lookup = Endings(tracks, music_folder), Lookup(tracks)

    def match(self, entries: Iterable[Entry], folders: Sequence[str]) -> list[Known | None]:
        """Return the one track that fits each entry. Relative paths start in `folders`."""
        pairs = [(entry, self._match(entry, folders)) for entry in entries]
        doubtful = {entry.location: track for entry, (track, unsure) in pairs if unsure}
        vouched = self._vouched_folders(doubtful, folders)
        return [
            None
            if unsure and track and _folders_of(entry.location, track) not in vouched
            else track
            for entry, (track, unsure) in pairs
        ]

    def _match(self, entry: Entry, folders: Sequence[str]) -> Match:
        spellings = list(dict.fromkeys(self._spellings(entry.location)))
        for spelling in spellings:
            for folder in (*folders, self._music_folder):
                if track := self._by_path.get(os.path.normpath(os.path.join(folder, spelling))):
                    return Match(track)
        if CUE.search(entry.location):
            # Only its length tells a disc's title track from the whole disc.
            return Match(
                self._lookup.labelled(entry.label, entry.seconds) if entry.seconds else None
            )
        endings = (self._endings.best(spelling, entry) for spelling in spellings)
        fit, tracks = max(endings, key=lambda ending: ending[0], default=(Fit.NONE, []))
        if fit is Fit.SURE and len(tracks) == 1:
            return Match(tracks[0])
        track = self._lookup.labelled(entry.label, entry.seconds, tracks if fit is Fit.SURE else ())
        if not track and fit is Fit.BY_NAME and len(tracks) == 1:
            return Match(tracks[0], by_name_alone=True)
        return Match(track, by_name_alone=not track and not re.search(r"[/\\:]", entry.location))

    def _vouched_folders(
        self, doubtful: dict[str, Known | None], folders: Sequence[str]
    ) -> set[tuple[str, str]]:
        """Another album's playlist shares a name or two with the library, but not most."""
        found = {location: track for location, track in doubtful.items() if track}
        telling = [location for location in found if is_telling(location)]
        # In a list that lies among music, a bare name means the file beside it.
        is_coincidence = len(telling) == 1 and any(
            os.path.normpath(folder) in self._inner_folders
            or os.path.exists(os.path.join(folder, telling[0]))
            for folder in folders
        )
        if is_coincidence or 2 * len(found) <= len(doubtful):
            return set()
        return {_folders_of(location, found[location]) for location in telling}

    @cached_property
    def _inner_folders(self) -> set[str]:
        """The folders of albums and of artists."""
        root = {os.path.normpath(self._music_folder)}
        albums = set(map(os.path.dirname, self._by_path)) - root
        return albums | (set(map(os.path.dirname, albums)) - root)

    def _spellings(self, location: str) -> Iterator[str]:
        """Yield the paths that a location may mean, the most literal first."""
        if len(location) > 2 and location[0] == location[-1] == '"':
            location = location[1:-1]  # As Windows copies a path.
        if self._prefix and location.startswith(self._prefix):
            location = location.removeprefix(self._prefix).lstrip("/\\")
        if url := FILE_URL.match(location):
            location = location[url.end() :]
            yield unquote(location, errors="surrogateescape")
        elif URL.match(location):
            return
        yield location
        yield os.path.expanduser(location.replace("\\", "/"))
        yield unquote(location, errors="surrogateescape").replace("\\", "/")


def _folders_of(location: str, track: Known) -> tuple[str, str]:
    """Where an entry says that its track is, and where that is."""
    return os.path.dirname(location.replace("\\", "/")), os.path.dirname(track.path)
