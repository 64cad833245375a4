"""The default filters: no versions, no fragments, many artists, some spread."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence

import numpy as np

from ..arrays import Floats, Ints
from .ranking import Ranking
from .rules import Rules
from .tracks import Track

SHORTEST_SECONDS = 30
ARTIST_WINDOW = 10
TRACKS_A_REPEAT = 5  # Two repeats in ten tracks leave eight artists.


class Pool:
    """The best candidates seen so far, from which the list is picked greedily."""

    def __init__(
        self, ranking: Ranking, seeds: Sequence[Track], heard: Sequence[Track], rules: Rules
    ) -> None:
        self._ranking, self._rules = ranking, rules
        self._albums = set() if rules.same_album else {t.album_key() for t in seeds}
        self._heard = [] if rules.versions else [*seeds, *heard]
        self._songs = {key for track in self._heard for key in track.song_keys()}
        self._picked: list[int] = []
        self._artist_codes: dict[Hashable, int] = defaultdict(lambda: len(self._artist_codes))

        self._tracks: list[Track] = []
        self._rows: Ints = np.empty(0, int)
        self._artists: Ints = np.empty(0, int)
        self._open = np.empty(0, bool)

    def picks(
        self, tracks_at: Callable[[Ints], list[Track]], fits: Callable[[Track], bool]
    ) -> Iterator[tuple[Track, float]]:
        """Yield tracks with their scores, less what they lose for overlap."""
        while True:
            crowding = np.where(self._open, self._crowding(), np.inf)
            least = crowding.min(initial=np.inf)
            values = np.where(crowding == least, self._ranking.values(self._rows), -np.inf)
            # Tags are fetched only for rows that could beat the best track here.
            if len(rows := self._ranking.take_above(-np.inf if least else values.max())):
                self._add(tracks_at(rows))
            elif least == np.inf:
                return
            elif self._take(best := int(values.argmax()), fits):
                yield self._tracks[best], float(values[best])

    def _add(self, batch: list[Track]) -> None:
        batch = [
            track
            for track in batch
            if track.seconds >= SHORTEST_SECONDS and track.album_key() not in self._albums
        ]
        artists = [self._artist_codes[track.variety_key()] for track in batch]
        self._tracks += batch
        self._rows = np.append(self._rows, np.array([track.row for track in batch], int))
        self._artists = np.append(self._artists, np.array(artists, int))
        self._open = np.append(self._open, np.ones(len(batch), bool))

    def _crowding(self) -> Floats:
        """How much each track's artist stands in its way: 0 not at all, inf for good."""
        limit = self._rules.per_artist
        recent = self._picked if limit else self._picked[1 - ARTIST_WINDOW :]
        counts = np.bincount(self._artists[recent], minlength=len(self._artist_codes))
        if limit:
            return np.where(counts[self._artists] < limit, 0, np.inf)
        repeats = len(recent) - np.count_nonzero(counts)
        may_repeat = limit == 0 or repeats < (len(recent) + 1) // TRACKS_A_REPEAT
        return counts[self._artists] * (0.0 if may_repeat else 1.0)

    def _take(self, index: int, fits: Callable[[Track], bool]) -> bool:
        """Close a track, and add it to the list unless it is too long or repeats a song."""
        track = self._tracks[index]
        self._open[index] = False
        if not fits(track):
            return False
        if not self._rules.versions:
            if self._songs & track.song_keys() or any(map(track.is_copy_of, self._heard)):
                return False
            self._songs |= track.song_keys()
            self._heard.append(track)
        self._picked.append(index)
        self._ranking.pick(track.row)
        return True
