"""Find the tracks that a playlist's entries stand for, opening no file or URL."""

import os
import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from enum import IntEnum, auto
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from ..names import name_key
from ..names.artists import sort_aliases
from ..names.titles import DASH, parse_title
from ..store import tracks
from ..store.database import Database
from ..track import Track
from . import Entry, styles
from .lookup import Lookup, is_by, known_as, lasts
from .paths import CUE, spellings_of

DISC_FOLDER = re.compile(r"(cd|dis[ck]) ?\d+")
TRACK_NUMBER = re.compile(r"^(\d+-)?\d+[-_. ]+")
# What stands above an album's folder where no artist does.
NO_ARTIST = re.compile(
    r"|[a-z]:|(my )?music|musi(k|que|ca)|media|audio|mp3s?|flac|albums|downloads"
    r"|_?(compilations|soundtracks|various( artists)?|va)|usb ?\d*|sd ?(card)?\d*|ipod"
)


class Fit(IntEnum):
    NONE = auto()
    BY_ALBUM = auto()
    """Its album and name agree, under a folder that may be another artist's."""
    BY_NAME = auto()
    """Nothing speaks against it, but nothing says whose track the entry is."""
    SURE = auto()


class Match(NamedTuple):
    sure: int | None = None
    namesake: Track | None = None
    """The one track with the entry's file name, where nothing says whose track the entry is."""
    has_album: bool = False
    """The album's folder agrees too, but the one above it may be another artist's."""


class Endings:
    """Recognises a track by the end of its path, under another root, letter case or extension."""

    def __init__(self, tracks: Iterable[Track], music_folder: str) -> None:
        """Only the tracks with some entry's `file_key` need be given."""
        self._music_folder = os.path.join(music_folder, "")
        self._by_name = defaultdict(list)
        for track in tracks:
            self._by_name[file_key(track.path)].append(track)

    def best(self, path: str, entry: Entry) -> tuple[Fit, list[Track]]:
        """The tracks that fit an entry with this path best, and how well."""
        names, extension = _fold(path)
        fits = defaultdict(list)
        for track in self._by_name.get(names[0], []):
            own_names, own_extension = _fold(track.path)
            shared = sum(takewhile(bool, map(str.__eq__, names, own_names)))
            inside = track.path.startswith(self._music_folder)
            depth = len(own_names) - len(_fold(self._music_folder)[0])
            fit = _fit(entry, names, track, shared, is_whole=inside and shared >= depth)
            fits[fit, shared, extension == own_extension].append(track)
        best = max(fits, default=(Fit.NONE, 0, False))
        return best[0], fits[best] if best[0] > Fit.NONE else []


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


def file_key(path: str) -> str:
    """A file's name, whatever its case, Unicode form or extension."""
    return _fold(os.path.basename(os.path.normpath(path)))[0][0]


def is_telling(path: str) -> bool:
    """Whether few files have this name. Many albums have a "01 Intro"."""
    return not parse_title(TRACK_NUMBER.sub("", _fold(path)[0][0])).is_common


def _fit(entry: Entry, names: list[str], track: Track, shared: int, *, is_whole: bool) -> Fit:
    """`shared` names end both paths. `is_whole` if they reach up to the music folder."""
    folders = sum(not DISC_FOLDER.fullmatch(name) for name in names[1:shared])
    above = names[shared] if shared < len(names) else ""
    in_path = (piece for name in names[: shared + 1] for piece in DASH.split(name))
    if folders >= 2 or (folders and any(_bears_artist(track, piece) for piece in in_path)):
        return Fit.SURE
    label = DASH.split(entry.label)
    is_named = any(is_by(track, name) for name in [*label, *DASH.split(names[0])])
    same_length = bool(entry.seconds and lasts(track, entry.seconds))
    same_song = same_length and is_telling(track.path)
    if folders and same_song:  # Under its artist's earlier name, perhaps.
        return Fit.SURE
    has_artist = len(label) > 1 and not _is_number_or_album(label[0], track)
    other_artist = has_artist and not is_named and name_key(track.artist)
    if other_artist or (entry.seconds and not same_length):
        return Fit.NONE
    has_no_artist = NO_ARTIST.fullmatch(above)
    if (folders and is_named) or (is_whole and (folders or (above and has_no_artist))):
        return Fit.SURE
    by_album = folders and is_telling(track.path)
    if not (has_no_artist or is_whole):
        return Fit.BY_ALBUM if by_album else Fit.NONE
    return Fit.SURE if is_named or same_song or by_album else Fit.BY_NAME


def _bears_artist(track: Track, folder: str) -> bool:
    """A folder may bear the artist's sort name."""
    return is_by(track, folder) or not sort_aliases(folder).isdisjoint(known_as(track))


def _is_number_or_album(text: str, track: Track) -> bool:
    return text.isdigit() or text.casefold() in {track.album.casefold(), *_fold(track.path)[0][1:2]}


def _fold(path: str) -> tuple[list[str], str]:
    """Split a path into its names, last first, and its extension, in one case and form."""
    folded = unicodedata.normalize("NFC", path).casefold().replace("\\", "/")
    stem, extension = posixpath.splitext(posixpath.normpath(folded))
    return [name for name in stem.split("/")[::-1] if name not in {"", ".."}] or [""], extension
