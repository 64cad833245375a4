"""Playlist files in and out."""

from typing import NamedTuple


class Entry(NamedTuple):
    location: str
    """A path or URL, as the file spells it."""
    label: str = ""
    """Mostly "artist - title"."""
    seconds: float | None = None
