"""The rows of the model, best first, handed out no further than a choice needs them."""

from collections.abc import Iterator
from math import inf

import numpy as np

from ..arrays import Floats, Ints

FIRST_BATCH = 64
SORTED_FIRST = 4096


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


class Ranking:
    """Each row's value: its score, less `penalty` times its greatest cosine with a pick."""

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
