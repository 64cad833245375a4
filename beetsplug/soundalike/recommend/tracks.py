"""What the filters know of a track."""

import re
from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..audio.fingerprint import COPY_DIFFERENCE, difference
from ..names import name_key, plain
from ..names.artists import Roster
from ..names.vocabulary import SPEECH

COPY_SECONDS = 5
VARIOUS_ARTISTS_ID = "89ad4ac3-39f7-470e-963a-56509c546377"
DISC_NOTE = re.compile(r"\W+(?:dis[ck]|cd) ?\d+\W*$", re.IGNORECASE)


class Track(NamedTuple):
    id: int
    row: int
    """Its place in the model, which copies of one file share."""
    seconds: float
    fingerprint: bytes = b""
    artist: str = ""
    """The whole credit."""
    title: str = ""
    album: str = ""
    album_artist: str = ""
    recording_id: str = ""
    work_id: str = ""
    work: str = ""
    composers: str = ""
    kinds: str = ""
    """All of its genres, and its album's types."""
    year: int = 0
    length: float = 0
    """How long it plays, where `seconds` leaves out long silences."""
    position: int = 0
    """Its place on its album, over all discs."""
    genre: str = ""
    counted_name: str = ""
    """Counts in place of the artists where it is set, as a composer may."""
    artists: tuple[str, ...] = ()
    """Each one in the credit, where more than the credit itself is known of them."""
    artist_ids: tuple[str, ...] = ()

    def artist_names(self) -> list[str]:
        """The main artist comes first. Names such as "Various Artists" are left out."""
        return list(filter(name_key, self.artists or Roster().artists(self.artist)))

    def main_artist_key(self) -> str:
        return next(map(name_key, self.artist_names()), "")

    def artist_keys(self) -> set[str]:
        """Two tracks that share any of these have an artist in common."""
        names = self.artist_names()
        ids = set(self.artist_ids) - {"", VARIOUS_ARTISTS_ID}
        return {*map(name_key, names), *ids} if names else set()

    def variety_keys(self) -> set[str]:
        return {key} if (key := name_key(self.counted_name)) else self.artist_keys()

    def album_key(self) -> Hashable:
        album = name_key(DISC_NOTE.sub("", self.album))
        owner = name_key(self.album_artist) if self.album_artist else self.main_artist_key()
        return (album, owner) if album else self.id

    def is_speech(self) -> bool:
        return SPEECH.occur_in(plain(self.kinds))

    def is_copy_of(self, other: "Track") -> bool:
        """Whether both are encodings of one recording, whatever their tags say."""
        as_long = abs(self.seconds - other.seconds) <= COPY_SECONDS
        return as_long and difference(self.fingerprint, other.fingerprint) < COPY_DIFFERENCE


def share_an_artist(tracks: Sequence[Track]) -> NDArray[np.bool_]:
    """For each two tracks, whether variety counts one artist on both."""
    places = defaultdict(list)
    for place, track in enumerate(tracks):
        for key in track.variety_keys():
            places[key].append(place)
    shared = np.eye(len(tracks), dtype=bool)
    for group in places.values():
        shared[np.ix_(group, group)] = True
    return shared
