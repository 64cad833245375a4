"""Recognise a track by the end of its path, under another root, letter case or extension."""

import os
import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from enum import IntEnum, auto
from itertools import takewhile

from ..names import name_key
from ..names.artists import sort_aliases
from ..names.titles import DASH, parse_title
from ..track import Track
from . import Entry
from .lookup import is_by, known_as, lasts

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


class Endings:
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
