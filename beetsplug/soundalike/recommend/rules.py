"""What a listener asks of a list of suggestions, and which kinds of track suit it."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf

from ..track import Track

SHORTEST_SECONDS = 30
# Most longer tracks are a whole disc in one file, or a DJ's mix.
LONGEST_SONG_SECONDS = 20 * 60


@dataclass(frozen=True)
class Rules:
    count: int = 10
    variety: float = 0.3
    """How much a track loses by sounding like one chosen. 0 ends all default filters."""
    per_artist: int | None = None
    """Replaces the default of eight artists in any ten tracks. 0 sets no limit on artists."""
    min_match: float | None = None
    """Replaces the default least match, which is one of the default filters."""
    same_album: bool = True
    versions: bool = False
    shuffle_seed: int | None = None
    seconds: float = float("inf")
    """How long the suggestions are to play in all, where that comes before `count`."""


class Kinds:
    def __init__(self, seeds: Sequence[Track]) -> None:
        self._speech = any(map(Track.is_speech, seeds))
        longest = max((seed.length for seed in seeds if not seed.is_speech()), default=0)
        # A long movement calls for others, some of them longer.
        self._longest = (
            inf if longest > LONGEST_SONG_SECONDS else max(LONGEST_SONG_SECONDS, 2 * longest)
        )

    def suit(self, track: Track) -> bool:
        fits = self._speech if track.is_speech() else track.length <= self._longest
        return fits and track.sound_seconds >= SHORTEST_SECONDS

    def suit_album_of(self, track: Track) -> bool:
        """An album or an artist may have tracks of any length."""
        return self._speech or not track.is_speech()
