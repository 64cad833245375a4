"""The default filters: no versions, no fragments, many artists, some spread."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence

import numpy as np

from ..arrays import Floats, Ints
from .rules import Rules
from .tracks import Track

SHORTEST_SECONDS = 30
ARTIST_WINDOW = 10
TRACKS_A_REPEAT = 5  # Two repeats in ten tracks leave eight artists.


class Pool:
    """The best candidates seen so far, from which the list is picked greedily."""

    def __init__(
        self,
        scores: Floats,
        sound: Floats,
        seeds: Sequence[Track],
        heard: Sequence[Track],
        rules: Rules,
    ) -> None:
        self._all_scores, self._all_sound, self._rules = scores, sound, rules
        self._albums = set() if rules.same_album else {t.album_key() for t in seeds}
        self._heard = [] if rules.versions else [*seeds, *heard]
        self._songs = {key for track in self._heard for key in track.song_keys()}
        self._picked: list[int] = []
        self._artist_codes: dict[Hashable, int] = defaultdict(lambda: len(self._artist_codes))

        self._tracks: list[Track] = []
        self._scores, self._sound = scores[:0], sound[:0]
        self._artists: Ints = np.empty(0, int)
        self._open = np.empty(0, bool)
        self._overlap = scores[:0]  # Each track's greatest cosine with a picked one.

    def picks(
        self, batches: Iterator[list[Track]], spread: float, fits: Callable[[Track], bool]
    ) -> Iterator[tuple[Track, float]]:
        """Yield tracks with their scores, less what they lose for overlap."""
        exhausted = False
        while True:
            crowding = np.where(self._open, self._crowding(), np.inf)
            least = crowding.min(initial=np.inf)
            values = self._scores - self._rules.variety * spread * self._overlap
            values = np.where(crowding == least, values, -np.inf)
            # No track still unseen scores more than the last one seen.
            if not exhausted and (least > 0 or values.max() < self._scores[-1]):
                batch = next(batches, None)
                exhausted = batch is None
                self._add(batch or [])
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
        rows = [track.row for track in batch]
        artists = [self._artist_codes[track.variety_key()] for track in batch]
        cosines = self._all_sound[rows] @ self._sound[self._picked].T
        self._tracks += batch
        self._scores = np.append(self._scores, self._all_scores[rows])
        self._sound = np.vstack([self._sound, self._all_sound[rows]])
        self._artists = np.append(self._artists, np.array(artists, int))
        self._open = np.append(self._open, np.ones(len(batch), bool))
        self._overlap = np.append(self._overlap, cosines.max(axis=1, initial=0))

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
        self._overlap = np.maximum(self._overlap, self._sound @ self._sound[index])
        return True
