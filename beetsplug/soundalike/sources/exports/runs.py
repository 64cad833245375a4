"""Listening runs: what is played in one sitting belongs together."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from ...track import Track
from .. import ALBUM_WEIGHT
from . import Listen

GAP_SECONDS = 30 * 60
LONGEST_RUN = 25
RUN_WEIGHT = 0.5  # A run is less deliberate than a playlist.


def runs(listens: Sequence[Listen]) -> Iterator[Sequence[Listen]]:
    """Cut at each long pause. A very long run is cut again, as its ends have little in common."""
    start = 0
    for end in range(1, len(listens) + 1):
        if end == len(listens) or listens[end].time - listens[end - 1].time > GAP_SECONDS:
            length = end - start
            pieces = -(-length // LONGEST_RUN)
            for i in range(pieces):
                yield listens[start + i * length // pieces : start + (i + 1) * length // pieces]
            start = end


def run_weight(tracks: Sequence[Track]) -> float:
    """Playing an album through shows its running order, not what the listener pairs."""
    straight = [
        bool(a.album) and a.album == b.album and b.number - a.number in {0, 1, 1 - a.number}
        for a, b in pairwise(tracks)
    ]
    chosen = 1 - sum(straight) / max(len(straight), 1)
    return round(RUN_WEIGHT * max(chosen, ALBUM_WEIGHT), 3)
