"""Recognise a track by the end of its path, under another root, letter case or extension."""

import os
import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from enum import IntEnum, auto
from functools import cached_property
from itertools import takewhile

from ..names import name_key
from ..names.artists import sort_aliases
from ..names.titles import DASH, parse_title
from . import Entry
from .lookup import Known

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
    def __init__(self, tracks: Sequence[Known], music_folder: str) -> None:
        self._tracks, self._music_folder = tracks, os.path.join(music_folder, "")

    def best(self, path: str, entry: Entry) -> tuple[Fit, list[Known]]:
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

    @cached_property
    def _by_name(self) -> dict[str, list[Known]]:
        index = defaultdict(list)
        for track in self._tracks:
            index[_fold(os.path.basename(track.path))[0][0]].append(track)
        return index


def is_telling(path: str) -> bool:
    """Whether few files have this name. Many albums have a "01 Intro"."""
    return not parse_title(TRACK_NUMBER.sub("", _fold(path)[0][0])).is_common


def _fit(entry: Entry, names: list[str], track: Known, shared: int, *, is_whole: bool) -> Fit:
    """`shared` names end both paths. `is_whole` if they reach up to the music folder."""
    folders = sum(not DISC_FOLDER.fullmatch(name) for name in names[1:shared])
    above = names[shared] if shared < len(names) else ""
    in_path = (piece for name in names[: shared + 1] for piece in DASH.split(name))
    if folders >= 2 or (folders and any(_is_by(track, piece) for piece in in_path)):
        return Fit.SURE
    label = DASH.split(entry.label)
    is_named = any(map(track.is_by, [*label, *DASH.split(names[0])]))
    same_length = bool(entry.seconds and track.lasts(entry.seconds))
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


def _is_by(track: Known, folder: str) -> bool:
    """A folder may bear the artist's sort name."""
    return track.is_by(folder) or not sort_aliases(folder).isdisjoint(track.artist_keys())


def _is_number_or_album(text: str, track: Known) -> bool:
    return text.isdigit() or text.casefold() in {track.album.casefold(), *_fold(track.path)[0][1:2]}


def _fold(path: str) -> tuple[list[str], str]:
    """Split a path into its names, last first, and its extension, in one case and form."""
    folded = unicodedata.normalize("NFC", path).casefold().replace("\\", "/")
    stem, extension = posixpath.splitext(posixpath.normpath(folded))
    return [name for name in stem.split("/")[::-1] if name not in {"", ".."}] or [""], extension
