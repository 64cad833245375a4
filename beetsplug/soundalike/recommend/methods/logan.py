"""Logan's recommendations from song sets."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ...arrays import Floats, Ints
from ...errors import SoundalikeError
from ...model import emd, row_count
from ..collection import Collection, Recordings
from ..combine import COMBINERS, Rows, Selection, combined
from ..reasons import Comparison
from .base import UNLIKE_WEIGHT, PairwiseMethod, Query

SHORTLIST = 400
TYPICAL_DISTANCE = 100


class EarthMovers(PairwiseMethod):
    combines = (*COMBINERS, "model")
    default_combine = "min"

    def similarity(self, collection: Collection, seeds: Rows, tracks: Selection) -> Floats:
        recordings = _recordings(collection)
        rows = np.arange(row_count(collection.model))[tracks]
        return _similarity(recordings, recordings.signatures(seeds), rows, emd.distances)

    def scores(self, collection: Collection, query: Query) -> Floats:
        recordings, count = _recordings(collection), row_count(collection.model)
        how = query.combine or self.default_combine
        if how == "model":
            liked, how = recordings.set_signature(query.seeds)[None], "min"
        else:
            liked = recordings.signatures(query.seeds)
        sets = [(1.0, liked, how)]
        if len(query.unliked):
            sets.append((-UNLIKE_WEIGHT, recordings.signatures(query.unliked), "min"))

        def score(rows: Ints, distance: Callable[[Floats, Floats], Floats]) -> Floats:
            total = np.zeros(len(rows))
            for weight, signatures, way in sets:
                similarity = partial(_similarity, recordings, signatures, distance=distance)
                total += weight * combined(
                    similarity, way, seeds=len(signatures), tracks=rows, of=count
                )
            return total

        scores = np.full(count, -np.inf)
        rows = np.arange(count) if query.candidates is None else query.candidates
        rest = rows[:0]
        if len(rows) > (size := SHORTLIST + len(query.seeds)):
            scores[rows] = score(rows, emd.lower_bounds)
            rows, rest = np.split(rows[np.argsort(-scores[rows])], [size])
        if len(rows):
            scores[rows] = score(rows, emd.distances)
        if len(rest):  # These keep the order of their bounds, below the shortlist.
            scores[rest] += scores[rows].min() - scores[rest].max() - 1e-3
        return scores

    def reasons(self, pair: Comparison, query: Query) -> list[str]:
        return ["similar timbre"]


def _recordings(collection: Collection) -> Recordings:
    if collection.recordings is None:
        raise SoundalikeError("this method needs audio")
    return collection.recordings


def _similarity(
    recordings: Recordings,
    signatures: Floats,
    rows: Selection,
    distance: Callable[[Floats, Floats], Floats],
) -> Floats:
    assert not isinstance(rows, slice)
    theirs = recordings.signatures(rows.tolist())
    return 1 - np.array([distance(ours, theirs) for ours in signatures]) / TYPICAL_DISTANCE
