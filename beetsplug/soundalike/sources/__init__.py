"""What is learned from.

To add a kind of source, write a module with a `Kind`, and list it in `updating.KINDS`.
"""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol

from ..store.database import Database
from ..store.marks import Marks
from ..store.plays import Plays
from ..store.sources import Source

if TYPE_CHECKING:
    from ..playlists.matching import Matcher

PLAYLIST_WEIGHT = 1
ALBUM_WEIGHT = 0.1  # An album's running order says little of what a listener pairs.


class Found(NamedTuple):
    name: bytes
    stamp: str
    """Changes whenever the source does."""
    rest_seconds: float = 0
    """A query does not read it again this soon, even if it has changed."""


class Reading(NamedTuple):
    title: str
    entries: int
    lists: Sequence[tuple[list[int], float]] = ()
    """Item ids that belong together, and how much that counts, where a playlist is 1."""
    unmatched: Sequence[str] = ()
    suggested: int = 0
    """How many entries were left out as this plugin's own suggestions."""
    writer: str | None = None
    """The other plugin that generated it."""
    marks: Marks | None = None
    plays: Mapping[int, Plays] = {}
    """By item id."""


class Kind(Protocol):
    """Every query calls `find`, so import what is slow to load within `read`."""

    name: str
    entries: str
    """What its entries are called, such as "listens"."""

    def roots(self, db: Database) -> Sequence[Path]:
        """Where its sources lie. What was learned under one is kept while that is out of reach."""

    def find(self, db: Database, known: Sequence[Source], *, thorough: bool) -> Iterable[Found]:
        """List the sources that are there now. Unless `thorough`, a query is waiting."""

    def read(self, db: Database, name: bytes, matcher: "Matcher") -> Reading:
        """Raise an `UnreadableError` to be asked again, or another error to be skipped."""
