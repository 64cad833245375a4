"""What the filters know of a track."""

from collections.abc import Hashable
from typing import NamedTuple

from ..names import name_key, song_key

COPY_DIFFERENCE = 0.25  # The share of bits. Unrelated fingerprints differ in half.
COPY_SECONDS = 5


class Track(NamedTuple):
    id: int
    row: int
    """Its place in the model, which copies of one file share."""
    seconds: float
    fingerprint: bytes = b""
    artist: str = ""
    title: str = ""
    album: str = ""
    album_artist: str = ""
    recording_id: str = ""
    work_id: str = ""
    work: str = ""
    year: int = 0
    length: float = 0
    """How long it plays, where `seconds` leaves out long silences."""
    position: int = 0
    """Its place on its album, over all discs."""
    genre: str = ""
    counted_name: str = ""
    """Counts in place of the artist where it is set, as a composer may."""

    def artist_key(self) -> Hashable:
        return name_key(self.artist) or self.id

    def variety_key(self) -> Hashable:
        return name_key(self.counted_name) or self.artist_key()

    def album_key(self) -> Hashable:
        album = name_key(self.album)
        return (album, name_key(self.album_artist or self.artist)) if album else self.id

    def song_keys(self) -> set[Hashable]:
        """Two tracks that share any of these are versions of one song."""
        keys = {
            ("recording", self.recording_id),
            ("work", self.work_id),
            ("title", name_key(self.artist), song_key(self.title)),
        }
        return {key for key in keys if all(key)} | {self.row}

    def is_copy_of(self, other: "Track") -> bool:
        """Whether both are encodings of one recording, whatever their tags say."""
        if abs(self.seconds - other.seconds) > COPY_SECONDS:
            return False
        ours, theirs = (int.from_bytes(track.fingerprint, "big") for track in (self, other))
        # Steady sound sets no bits, and such fingerprints prove nothing.
        return (ours ^ theirs).bit_count() < COPY_DIFFERENCE * (
            ours.bit_count() + theirs.bit_count()
        )

    def is_version_of(self, other: "Track") -> bool:
        return bool(self.song_keys() & other.song_keys()) or self.is_copy_of(other)
