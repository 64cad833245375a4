"""The papers' experiments, on any collection."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...arrays import Floats
from ...model import row_count
from ..collection import Collection
from ..methods import Query

Scorer = Callable[[Collection, Query], Floats]


def chance(collection: Collection, query: Query) -> Floats:
    """Ties every track. The experiments break ties at random."""
    return np.zeros(row_count(collection.model))


class Estimate(NamedTuple):
    mean: float
    margin: float
    """Half the width of the 95% interval."""

    @classmethod
    def of(cls, values: Floats) -> "Estimate":
        """Take one value for each independent unit, such as an album or a playlist."""
        from scipy.special import stdtrit

        count = len(values)
        error = np.std(values, ddof=1) / np.sqrt(count)
        return cls(float(np.mean(values)), float(stdtrit(count - 1, 0.975) * error))
