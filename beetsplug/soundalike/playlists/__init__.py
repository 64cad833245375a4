"""Playlist files in and out, matching their entries to tracks, and saved playlists."""

from collections.abc import Iterable
from typing import NamedTuple

OUR_COMMENT = "#SOUNDALIKE-"
# Stands before an entry that this plugin chose, followed by that entry's label.
SUGGESTED = "#SOUNDALIKE-SUGGESTED:"
# While this line is there, no program has dropped our comments: a missing mark was deleted.
NOTE = "#SOUNDALIKE-NOTE:To make a suggestion your own choice, delete the line that marks it."


class Entry(NamedTuple):
    location: str
    """A path or URL, as the file spells it."""
    label: str = ""
    """Mostly "artist - title"."""
    seconds: float | None = None
    suggested: bool = False


class Song(NamedTuple):
    """A streaming service's track, which is known only by its names."""

    artist: str
    title: str
    album: str = ""
    seconds: float | None = None

    @property
    def label(self) -> str:
        return " - ".join(filter(None, [self.artist, self.title]))


class Slot(NamedTuple):
    """A place in a list: an item of the library, or else an entry that matches none."""

    id: int | None
    suggested: bool = False
    unmatched: Entry | None = None

    @classmethod
    def of(cls, entry: Entry, item_id: int | None) -> "Slot":
        return cls(item_id, entry.suggested, None if item_id else entry)


def ids_in(slots: Iterable[Slot]) -> list[int]:
    return [slot.id for slot in slots if slot.id]
