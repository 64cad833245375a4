"""Find the tracks that listens stand for, and judge how much a run tells."""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise

from .history import Listen
from .lookup import Known, Lookup

RUN_WEIGHT = 0.5  # A run is less deliberate than a playlist.
ALBUM_WEIGHT = 0.1


class ListenMatcher:
    def __init__(self, tracks: Sequence[Known]) -> None:
        self._find = cache(Lookup(tracks).listened)

    def match(self, listen: Listen) -> Known | None:
        return self._find(listen.artist, listen.title, listen.album, listen.recording_id)


def run_weight(tracks: Sequence[Known]) -> float:
    """Playing an album through shows its running order, not what the listener pairs."""
    straight = [
        bool(a.album) and a.album == b.album and b.number - a.number in {0, 1, 1 - a.number}
        for a, b in pairwise(tracks)
    ]
    chosen = 1 - sum(straight) / max(len(straight), 1)
    return round(RUN_WEIGHT * max(chosen, ALBUM_WEIGHT), 3)
