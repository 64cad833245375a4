"""The default filters: no versions, only the seeds' kinds, many artists and albums, some spread."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from math import inf

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Ints
from ..track import Track
from .rules import Kinds, Rules
from .versions import Songs

WINDOW = 10
TRACKS_A_REPEAT = 5  # Two repeats in ten tracks leave eight artists.
MOST_OF_AN_ALBUM = 3

FIRST_BATCH = 64
SORTED_FIRST = 4096


class Ranking:
    """The rows of the model, best first, handed out no further than a choice needs them.

    A row's value is its score, less `penalty` times its greatest cosine with a pick.
    """

    def __init__(self, scores: Floats, sound: Floats, rows: Ints, penalty: float) -> None:
        self._scores, self._all_sound, self._penalty = scores, sound, penalty
        self._batches = ranked_batches(scores, rows)
        self._picks: list[int] = []
        self._overlap = np.zeros(len(scores), np.float32)
        self._reached, self._sound = rows[:0], sound[:0]
        self._waiting = rows[:0]
        self._floor = inf  # No row that is not reached yet scores more.

    def values(self, rows: Ints) -> Floats:
        return self._scores[rows] - self._penalty * self._overlap[rows]

    def pick(self, row: int) -> None:
        self._picks.append(row)
        cosines = self._sound @ self._all_sound[row]
        self._overlap[self._reached] = np.maximum(self._overlap[self._reached], cosines)

    def take_above(self, bar: float) -> Ints:
        """Hand out the best rows whose values pass `bar`. None are left once this is empty."""
        size = max(FIRST_BATCH // 2, (len(self._reached) - len(self._waiting)) // 2)
        while self._floor > bar and np.count_nonzero(self.values(self._waiting) > bar) < size:
            self._reach_further()
        values = self.values(self._waiting)
        passing = np.flatnonzero(values > bar)
        best = passing[np.argsort(-values[passing], kind="stable")[:size]]
        rows, self._waiting = self._waiting[best], np.delete(self._waiting, best)
        return rows

    def _reach_further(self) -> None:
        if (batch := next(self._batches, None)) is None:
            self._floor = -inf
            return
        sound = self._all_sound[batch]
        self._overlap[batch] = (sound @ self._all_sound[self._picks].T).max(axis=1, initial=0)
        self._reached = np.append(self._reached, batch)
        self._sound = np.vstack([self._sound, sound])
        self._waiting, self._floor = np.append(self._waiting, batch), self._scores[batch[-1]]


class Pool:
    """The best candidates seen so far, from which the list is picked greedily."""

    def __init__(
        self,
        ranking: Ranking,
        seeds: Sequence[Track],
        heard: Sequence[Track],
        rules: Rules,
        reach: float,
    ) -> None:
        """For another artist or album, it takes a track that scores less by `reach` at most."""
        self._ranking, self._rules, self._kinds, self._reach = ranking, rules, Kinds(seeds), reach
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
            # Where the rules give way, they do so first for the artists with the fewest tracks.
            costs = np.where(crowding < inf, self._reach * (1 - 0.25**crowding), inf)
            values = self._ranking.values(self._rows)
            top = (values - costs).max(initial=-inf)
            # Tags are fetched only for rows that could beat the best track here.
            if len(rows := self._ranking.take_above(top)):
                self._add(tracks_at(rows))
            elif top == -inf:
                return
            elif self._take(best := int((values - costs).argmax()), fits):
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


def ranked_batches(scores: Floats, rows: Ints) -> Iterator[Ints]:
    values = scores[rows]
    # Most lists are filled from the best few, so the rest is sorted only if it is reached.
    least = np.partition(values, -SORTED_FIRST)[-SORTED_FIRST] if len(rows) > SORTED_FIRST else -inf
    start, end = 0, FIRST_BATCH
    for part in values >= least, values < least:
        ranking = rows[part][np.argsort(-values[part], kind="stable")]
        while len(ranking):
            yield ranking[: end - start]
            ranking, start, end = ranking[end - start :], end, 2 * end


def share_an_artist(tracks: Sequence[Track]) -> NDArray[np.bool_]:
    """For each two tracks, whether variety counts one artist on both."""
    places = defaultdict(list)
    for place, track in enumerate(tracks):
        for key in track.variety_keys():
            places[key].append(place)
    shared = np.eye(len(tracks), dtype=bool)
    for group in places.values():
        shared[np.ix_(group, group)] = True
    return shared
