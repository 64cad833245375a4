"""The default filters: no versions, only the seeds' kinds, many artists and albums, some spread."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence

import numpy as np

from ..arrays import Floats, Ints
from .kinds import Kinds
from .ranking import Ranking
from .rules import Rules
from .tracks import Track
from .versions import Songs

WINDOW = 10
TRACKS_A_REPEAT = 5  # Two repeats in ten tracks leave eight artists.
MOST_OF_AN_ALBUM = 3


class Pool:
    """The best candidates seen so far, from which the list is picked greedily."""

    def __init__(
        self, ranking: Ranking, seeds: Sequence[Track], heard: Sequence[Track], rules: Rules
    ) -> None:
        self._ranking, self._rules, self._kinds = ranking, rules, Kinds(seeds)
        self._barred_albums = set() if rules.same_album else {t.album_key() for t in seeds}
        self._songs = Songs([] if rules.versions else [*seeds, *heard])
        self._picked: list[int] = []

        self._tracks: list[Track] = []
        self._rows: Ints = np.empty(0, int)
        self._open = np.empty(0, bool)
        self._artists, self._albums = Tally(), Tally()

    def picks(
        self, tracks_at: Callable[[Ints], list[Track]], fits: Callable[[Track], bool]
    ) -> Iterator[tuple[Track, float]]:
        """Yield tracks with their scores, less what they lose for overlap."""
        while True:
            crowding = np.where(self._open, self._by_artist() + self._by_album(), np.inf)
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
            t for t in batch if self._kinds.suit(t) and t.album_key() not in self._barred_albums
        ]
        self._tracks += batch
        self._rows = np.append(self._rows, np.array([track.row for track in batch], int))
        self._open = np.append(self._open, np.ones(len(batch), bool))
        self._artists.extend(track.variety_keys() for track in batch)
        self._albums.extend([track.album_key()] for track in batch)

    def _by_artist(self) -> Floats:
        """How much each track's artists stand in its way: 0 not at all, inf for good."""
        if limit := self._rules.per_artist:
            return np.where(self._artists.shared_with(self._picked) < limit, 0, np.inf)
        recent = self._picked[1 - WINDOW :]
        may_repeat = self._artists.repeats(recent) < (len(recent) + 1) // TRACKS_A_REPEAT
        return self._artists.shared_with([] if may_repeat or limit == 0 else recent)

    def _by_album(self) -> Floats:
        counts = self._albums.shared_with(self._picked[1 - WINDOW :])
        return np.maximum(counts + 1 - MOST_OF_AN_ALBUM, 0)

    def _take(self, index: int, fits: Callable[[Track], bool]) -> bool:
        """Close a track, and add it to the list unless it is too long or repeats a song."""
        track = self._tracks[index]
        self._open[index] = False
        if not (fits(track) and (self._rules.versions or self._songs.admit(track))):
            return False
        self._picked.append(index)
        self._ranking.pick(track.row)
        return True


class Tally:
    """The artists, or the albums, that each candidate counts toward."""

    def __init__(self) -> None:
        self._code_of: dict[Hashable, int] = {}
        self._each: list[list[int]] = []
        self._pairs: Ints = np.empty((0, 2), int)
        """A candidate and one of its codes."""

    def extend(self, keys_of_each: Iterable[Collection[Hashable]]) -> None:
        start, code_of = len(self._each), self._code_of
        self._each += [[code_of.setdefault(k, len(code_of)) for k in keys] for keys in keys_of_each]
        pairs = [(i, code) for i in range(start, len(self._each)) for code in self._each[i]]
        self._pairs = np.vstack([self._pairs, np.array(pairs, int).reshape(-1, 2)])

    def shared_with(self, picks: Sequence[int]) -> Floats:
        """For each candidate, the most picks that have one key of its own."""
        picked = np.array([code for pick in picks for code in self._each[pick]], int)
        counts = np.bincount(picked, minlength=len(self._code_of)).astype(float)
        most = np.zeros(len(self._each))
        np.maximum.at(most, self._pairs[:, 0], counts[self._pairs[:, 1]])
        return most

    def repeats(self, picks: Sequence[int]) -> int:
        """How many of the picks share a key with an earlier one."""
        seen: set[int] = set()
        count = 0
        for pick in picks:
            count += not seen.isdisjoint(self._each[pick])
            seen.update(self._each[pick])
        return count
