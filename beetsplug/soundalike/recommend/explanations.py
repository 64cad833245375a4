"""Say, for each suggestion, which seed it is closest to and why."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .collection import Collection
from .methods import Method, Query
from .reasons import Comparison, Textures, tidy


class Explanation(NamedTuple):
    seed_row: int
    reasons: list[str]


def explain(
    method: Method, collection: Collection, query: Query, rows: Sequence[int]
) -> list[Explanation]:
    if not rows:
        return []
    closest = method.closest_seeds(collection, query.seeds, np.array(rows))
    textures = Textures(collection, sorted({*closest, *rows}))
    pairs = [Comparison(collection, *pair, textures) for pair in zip(closest, rows, strict=True)]
    return list(map(Explanation, closest, map(tidy, method.all_reasons(pairs, query))))
