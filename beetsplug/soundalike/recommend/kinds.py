"""Which kinds of track are offered for some seeds: songs, and whatever the seeds are."""

from collections.abc import Sequence
from math import inf

from .tracks import Track

SHORTEST_SECONDS = 30
# Most longer tracks are a whole disc in one file, or a DJ's mix.
LONGEST_SONG_SECONDS = 20 * 60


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
        return fits and track.seconds >= SHORTEST_SECONDS

    def suit_album_of(self, track: Track) -> bool:
        """An album or an artist may have tracks of any length."""
        return self._speech or not track.is_speech()
