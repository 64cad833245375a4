"""Access patterns: a sparse matrix of lists by members, on NumPy alone."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Ints

TWIN_OVERLAP = 0.7


class Lists(NamedTuple):
    members: Ints
    """The members of all lists, one list after another."""
    owners: Ints
    """The list that each of those is in."""
    weights: Floats
    """How much each list counts. A list of weight 0 is as good as absent."""

    @classmethod
    def of(cls, weighted: Iterable[tuple[Sequence[int] | Ints, float]]) -> "Lists":
        """Drop repeats within a list, copies of a list, and lists of under two."""
        distinct: dict[frozenset[int], float] = {}
        for members, weight in weighted:
            if len(key := frozenset(map(int, members))) > 1:
                distinct[key] = max(weight, distinct.get(key, 0))
        return cls(
            np.array([member for key in distinct for member in sorted(key)], np.int32),
            np.repeat(np.arange(len(distinct), dtype=np.int32), [len(key) for key in distinct]),
            np.array(list(distinct.values()), np.float64),
        )

    def sizes(self) -> Ints:
        return np.bincount(self.owners, minlength=len(self.weights))

    def count_listed(self) -> int:
        """How many members are in any list that counts."""
        return int(np.count_nonzero(self.sum_by_member(1, 0)))

    def each(self) -> list[Ints]:
        return np.split(self.members, np.cumsum(self.sizes()))[:-1]

    def without(self, hidden: Ints) -> "Lists":
        weights = self.weights.copy()
        weights[hidden] = 0
        return self._replace(weights=weights)

    def among(self, is_kept: NDArray[np.bool]) -> "Lists":
        """The same lists with only some members. A list may be left with one, or none."""
        kept = is_kept[self.members]
        return Lists(self.members[kept], self.owners[kept], self.weights)

    def recoded(self, codes: Ints) -> "Lists":
        """The same lists with each member replaced by its code, such as its artist."""
        count = codes.max() + 1
        pairs = np.unique(self.owners.astype(np.int64) * count + codes[self.members])
        owners, members = np.divmod(pairs, count)
        return Lists(members.astype(np.int32), owners.astype(np.int32), self.weights)

    def sum_by_list(self, member_values: Floats) -> Floats:
        sums = np.bincount(self.owners, member_values[self.members], len(self.weights))
        return sums.astype(np.float64, copy=False)

    def seed_shares(self, seeds: Sequence[int] | Ints, count: int) -> Floats:
        """The share of the seeds that each list holds."""
        held = np.bincount(seeds, minlength=count)[self.members]
        return np.bincount(self.owners, held, len(self.weights)) / len(seeds)

    def twins(self, members: Ints, count: int) -> Ints:
        """The lists that are nearly this one, such as itself and an older copy."""
        shared = self.seed_shares(members, count) * len(members)
        return np.flatnonzero(shared >= TWIN_OVERLAP * np.maximum(self.sizes(), len(members)))

    def sum_by_member(self, list_values: Floats | float, count: int) -> Floats:
        """Sum the weighted values of the lists that each of `count` members is in."""
        sums = np.bincount(self.members, (self.weights * list_values)[self.owners], count)
        return sums.astype(np.float64, copy=False)
