"""What options and inputs may be, whether they come from a command, a request or a script."""

from collections.abc import Collection
from math import inf
from numbers import Integral, Real
from typing import NamedTuple, TypeVar

from .errors import OptionError

Number = TypeVar("Number", int, float)


class Limit(NamedTuple):
    least: float
    most: float = inf
    kind: type = Integral

    def check(self, option: str, value: Number) -> Number:
        if not isinstance(value, self.kind):
            raise OptionError(
                option, f"must be a {'whole ' if self.kind is Integral else ''}number"
            )
        if not self.least <= value <= self.most:
            raise OptionError(option, f"must be {self}")
        return value

    def __str__(self) -> str:
        return f"{self.least} or more" if self.most == inf else f"from {self.least} to {self.most}"


POSITIVE = Limit(1)
NOT_NEGATIVE = Limit(0)
MINUTES = Limit(0, kind=Real)
MIX_MINUTES = Limit(1, 2000, Real)
SHARE = Limit(0, 1, Real)
CONFIDENCE = Limit(0.5, 1, Real)
JOURNEY_TRACKS = Limit(2, 200)
MIXES = Limit(1, 50)
MIX_TRACKS = Limit(1, 500)
PORT = Limit(0, 65_535)
# The filters and the flow order compare each track with each other one.
MOST_FILTERED = MOST_ORDERED = 5000

ORDERS = ("score", "flow", "dj")
SHAPES = ("rise", "fall", "peak")

M3U_EXTENSIONS = {".m3u", ".m3u8"}
PLAYLIST_EXTENSIONS = {*M3U_EXTENSIONS, ".pls", ".xspf", ".csv"}
# What is looked at within a folder or a zip file of history.
HISTORY_EXTENSIONS = {".json", ".jsonl", ".csv", ".tsv", ".xml", ".log"}
MOST_PLAYLISTS = 10_000
MOST_ENTRIES = 50_000
LONGEST_NAME = 200
LARGEST_PLAYLIST_MB = 50
UNDO_SECONDS = 30 * 86_400


def one_of(option: str, value: str, known: Collection[str]) -> str:
    if value not in known:
        raise OptionError(option, f"must be one of {', '.join(known)}")
    return value
