"""Find the tracks that a playlist's entries stand for, opening nothing."""

import os
import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple
from urllib.parse import unquote

from ..names import plain, song_key
from . import Entry

# Also such as spotify:track:123.
URL = re.compile(r"[a-z][a-z0-9+.-]+:(//|[^\s/\\.]+$)", re.IGNORECASE)
FILE_URL = re.compile(
    r"file:(//(localhost)?(?=/))?(/(?=[a-z]:))?|(smb|x-file-cifs|nfs|afp|sftp|content):/",
    re.IGNORECASE,
)
LENGTH_TOLERANCE = 3
# Players misjudge lengths, but one that is off by more than this share is another recording's.
OTHER_RECORDING = 0.1


class Known(NamedTuple):
    """A track of the library."""

    id: int
    path: str
    artist: str = ""
    title: str = ""
    seconds: float = 0
    album: str = ""
    number: int = 0

    @property
    def label(self) -> str:
        return f"{self.artist} - {self.title}"


class Matcher:
    def __init__(self, tracks: Sequence[Known], music_folder: str, prefix: str = "") -> None:
        self._tracks, self._music_folder, self._prefix = tracks, music_folder, prefix
        self._by_path = {os.path.normpath(track.path): track for track in tracks}

    def match(self, entry: Entry, folders: Sequence[str]) -> Known | None:
        """Return the one track that fits. Relative paths start in `folders`."""
        spellings = list(self._spellings(entry.location))
        if not spellings:
            return None
        for spelling in spellings:
            for folder in (*folders, self._music_folder):
                if track := self._by_path.get(os.path.normpath(os.path.join(folder, spelling))):
                    return track
        tracks = next(filter(None, (self._with_same_ending(s, entry) for s in spellings)), [])
        if len(tracks) != 1 and entry.label:
            labelled = self._by_label.get(plain(entry.label), [])
            tracks = [track for track in labelled if not tracks or track in tracks]
            if entry.seconds:
                telling = len(tracks) == 1 and song_key(tracks[0].title)
                tolerance = LENGTH_TOLERANCE + OTHER_RECORDING * entry.seconds * bool(telling)
                tracks = [t for t in tracks if abs(t.seconds - entry.seconds) < tolerance]
        return tracks[0] if len(tracks) == 1 else None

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

    def _with_same_ending(self, path: str, entry: Entry) -> list[Known]:
        """The tracks that fit best under another root, letter case or extension."""
        parts, extension = _fold(path)
        fits = defaultdict(list)
        for track in self._by_name.get(parts[0], []):
            own_parts, own_extension = _fold(track.path)
            shared = sum(takewhile(bool, map(str.__eq__, parts, own_parts)))
            certain = shared >= min(3, len(own_parts) - self._root_depth(track))
            # Many albums have a "01 Intro", and many artists a "Greatest Hits".
            likely = shared == len(parts) or (shared == 2 and song_key(parts[0]))
            if certain or (likely and not _contradicts(entry, track)):
                fits[shared, extension == own_extension].append(track)
        return fits[max(fits)] if fits else []

    def _root_depth(self, track: Known) -> int:
        inside = track.path.startswith(os.path.join(self._music_folder, ""))
        return len(_fold(self._music_folder)[0]) if inside else len(_fold(track.path)[0]) - 2

    @cached_property
    def _by_name(self) -> dict[str, list[Known]]:
        index = defaultdict(list)
        for track in self._tracks:
            index[_fold(os.path.basename(track.path))[0][0]].append(track)
        return index

    @cached_property
    def _by_label(self) -> dict[str, list[Known]]:
        index = defaultdict(list)
        for track in self._tracks:
            if track.artist and track.title:
                # iTunes puts the title first.
                for label in {plain(track.label), plain(f"{track.title} - {track.artist}")}:
                    index[label].append(track)
        return index


def _contradicts(entry: Entry, track: Known) -> bool:
    if plain(entry.label) == plain(track.label):
        return False
    if entry.seconds:
        return abs(entry.seconds - track.seconds) >= LENGTH_TOLERANCE
    artist, dash, _ = entry.label.partition(" - ")
    return bool(dash) and plain(artist) not in plain(f"{track.label} {track.path}")


def _fold(path: str) -> tuple[list[str], str]:
    """Split a path into its names, last first, and its extension, in one case and form."""
    folded = unicodedata.normalize("NFC", path).casefold().replace("\\", "/")
    stem, extension = posixpath.splitext(posixpath.normpath(folded))
    return [name for name in stem.split("/")[::-1] if name not in {"", ".."}] or [""], extension
