"""How well each track of a set fits the rest of it."""

import numpy as np

from ..arrays import Floats
from ..errors import SoundalikeError
from ..model import row_count
from .collection import Collection
from .methods import Method, Query

FEWEST = 3
FOLDS = 20
MOST_COMPARED = 100


def check_size(size: int) -> None:
    if size < FEWEST:
        raise SoundalikeError(f"outliers need a set of {FEWEST} or more analysed tracks")


def usual_count(size: int) -> int:
    return min(max(size // 4, 1), 10)


def fits(method: Method, collection: Collection, query: Query) -> Floats:
    """Score each seed's row as a suggestion for the other seeds. The rest get NaN."""
    rows = np.random.default_rng(0).permutation(query.seeds)
    check_size(len(rows))
    # By the nearest seed alone, two strays would vouch for each other.
    how = query.combine or "mean"
    scores = np.full(row_count(collection.model), np.nan)
    for fold in np.array_split(np.arange(len(rows)), min(FOLDS, len(rows))):
        others = np.delete(rows, fold)[:MOST_COMPARED].tolist()
        scores[rows[fold]] = method.affinity(collection, others, how, rows[fold])
    return scores
