"""A track of the library, as a light row. Building beets' `Item` takes ten times as long."""

import os
import re
from collections.abc import Hashable
from functools import lru_cache
from typing import NamedTuple

from beets.util import syspath

from .names import name_key, plain
from .names.artists import Roster
from .names.vocabulary import SPEECH
from .phrases import shown

SEPARATOR = "\\\N{SYMBOL FOR NULL}"  # beets puts this between the values of a tag.
VARIOUS_ARTISTS_ID = "89ad4ac3-39f7-470e-963a-56509c546377"
DISC_NOTE = re.compile(r"\W+(?:dis[ck]|cd) ?\d+\W*$", re.IGNORECASE)


class Track(NamedTuple):
    """Tags that have several values are held as beets stores them: see `values_of`."""

    id: int
    stored_path: bytes = b""
    """As in beets' table, which is mostly relative to the music folder."""
    title: str = ""
    artist: str = ""
    """The whole credit."""
    album: str = ""
    album_artist: str = ""
    album_owner: str = ""
    """The album artist, or else something that all tracks of the album share."""
    listed_artists: str = ""
    artist_ids: str = ""
    credited_names: str = ""
    sort_names: str = ""
    composers: str = ""
    work: str = ""
    work_id: str = ""
    recording_id: str = ""
    genres: str = ""
    album_types: str = ""
    format: str = ""
    counted_name: str = ""
    """The `variety_field`, which counts in place of the artists where it is set."""
    album_id: int | None = None
    year: int = 0
    first_year: int = 0
    """That of the original release, where that is known."""
    disc: int = 0
    number: int = 0
    added: float = 0
    length: float = 0
    analysis_id: int | None = None
    audio_key: bytes = b""
    sound_seconds: float = 0
    """Its length as analysed, which leaves out long silences."""
    fingerprint: bytes = b""
    tempo: float | None = None
    key: str = ""
    energy: float | None = None
    sounds: str = ""
    path: str = ""
    row: int = -1
    """Its place in a model, which copies of one file share."""
    roster: Roster = Roster()

    @property
    def shown_title(self) -> str:
        return self.title or shown(os.path.basename(self.stored_path))

    @property
    def label(self) -> str:
        return " - ".join(filter(None, [self.artist, self.title])) or self.shown_title

    @property
    def genre(self) -> str:
        return first_value(self.genres)

    @property
    def position(self) -> int:
        """Its place on its album, over all discs."""
        return 1000 * self.disc + self.number

    def is_present(self) -> bool:
        return os.path.isfile(syspath(self.path))

    def artists(self) -> tuple[str, ...]:
        """Each one in the credit, the main artist first."""
        return self.roster.artists(self.artist, values_of(self.listed_artists), self.album_artist)

    def artist_names(self) -> list[str]:
        """The artists without names such as "Various Artists"."""
        return list(filter(name_key, self.artists()))

    def main_artist_key(self) -> str:
        return next(map(name_key, self.artist_names()), "")

    def artist_keys(self) -> set[str]:
        """Two tracks that share any of these have an artist in common."""
        names = self.artist_names()
        ids = set(values_of(self.artist_ids)) - {"", VARIOUS_ARTISTS_ID}
        return {*map(name_key, names), *ids} if names else set()

    def variety_keys(self) -> set[str]:
        return {key} if (key := name_key(first_value(self.counted_name))) else self.artist_keys()

    def album_key(self) -> Hashable:
        album = _album_name(self.album)
        owner = name_key(self.album_owner) if self.album_owner else self.main_artist_key()
        return (album, owner) if album else self.id

    def is_speech(self) -> bool:
        return _names_speech(f"{self.genres}; {self.album_types}")


@lru_cache(maxsize=4096)
def _names_speech(kinds: str) -> bool:
    return SPEECH.occur_in(plain(kinds))


@lru_cache(maxsize=4096)
def _album_name(album: str) -> str:
    return name_key(DISC_NOTE.sub("", album))


def values_of(tag: str) -> tuple[str, ...]:
    return tuple(tag.split(SEPARATOR)) if tag else ()


def first_value(tag: str) -> str:
    return tag.partition(SEPARATOR)[0]
