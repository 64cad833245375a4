"""Logan's recommendations from song sets."""

from collections.abc import Callable, Iterator
from functools import partial
from math import ceil

import numpy as np

from ...arrays import Floats, Ints
from ...errors import SoundalikeError
from ...model import emd, row_count
from ..collection import Collection, Recordings
from ..combine import COMBINERS, Rows, Selection, combined
from ..reasons import Alike, Comparison, Reason
from .base import UNLIKE_WEIGHT, PairwiseMethod, Query

# One distance takes 0.1 ms, so two cheaper measures in turn choose the pairs that get one.
# Each step is held to a number of tracks, and of pairs of a seed and a track.
BOUNDED = 8000, 60_000
EXACT = 600, 5000
MOST_AVERAGED = 50
TYPICAL_DISTANCE = 100

Distance = Callable[[Floats, Floats], Floats]


class EarthMovers(PairwiseMethod):
    combines = (*COMBINERS, "model")
    default_combine = "min"

    def similarity(self, collection: Collection, seeds: Rows, tracks: Selection) -> Floats:
        recordings = _recordings(collection)
        theirs = recordings.signatures(np.arange(row_count(collection.model))[tracks].tolist())
        return _to_each(recordings.signatures(seeds), theirs, emd.distances)

    def closest_seeds(self, collection: Collection, seeds: Rows, tracks: Ints) -> list[int]:
        recordings = _recordings(collection)
        ours, closest = recordings.signatures(seeds), []
        for theirs in recordings.signatures(tracks.tolist()):
            likely = np.argsort(emd.lower_bounds(theirs, ours))[:MOST_AVERAGED]
            closest.append(seeds[likely[emd.distances(theirs, ours[likely]).argmin()]])
        return closest

    def scores(self, collection: Collection, query: Query) -> Floats:
        recordings, count = _recordings(collection), row_count(collection.model)
        how = query.combine or self.default_combine
        if how == "model":
            liked, how = recordings.set_signature(query.seeds)[None], "min"
        else:
            step = 1 if how == "min" else ceil(len(query.seeds) / MOST_AVERAGED)
            liked = recordings.signatures(query.seeds[::step])
        unliked = recordings.signatures(query.unliked) if len(query.unliked) else liked[:0]
        rows = np.arange(count) if query.candidates is None else query.candidates
        rows = np.setdiff1d(rows, query.seeds)

        scores = np.full(count, -np.inf)
        if len(rows) > BOUNDED[0]:
            rough = partial(_roughly, recordings.summaries(), rows)
            scores[rows] = rough(liked, how) - UNLIKE_WEIGHT * rough(unliked, "min")
            rows = rows[np.argpartition(scores[rows], -BOUNDED[0])[-BOUNDED[0] :]]
        if len(rows):
            for kept, values in _narrowed(
                liked, unliked, recordings.signatures(rows.tolist()), how
            ):
                _put_on_top(scores, rows[kept], values)
        scores[query.seeds] = 1  # For their copies.
        return scores

    def reasons(self, pair: Comparison, query: Query) -> list[Reason]:
        return [Alike(["timbre"])]


def _recordings(collection: Collection) -> Recordings:
    if collection.recordings is None:
        raise SoundalikeError("this method needs audio")
    return collection.recordings


def _to_each(ours: Floats, theirs: Floats, distance: Distance) -> Floats:
    return 1 - np.array([distance(one, theirs) for one in ours]) / TYPICAL_DISTANCE


def _rough(ours: Floats, theirs: Floats) -> Floats:
    similarity = emd.rough_distances(ours, theirs)
    similarity *= -1 / TYPICAL_DISTANCE
    similarity += 1
    return similarity


def _roughly(summaries: Floats, rows: Ints, signatures: Floats, how: str) -> Floats | float:
    if not len(ours := emd.summaries(signatures)):
        return 0
    return combined(
        lambda tracks: _rough(ours, summaries[tracks]), how, seeds=len(ours), tracks=rows, of=0
    )


def _narrowed(
    liked: Floats, unliked: Floats, theirs: Floats, how: str
) -> Iterator[tuple[Ints, Floats]]:
    """Yield ever fewer places in `theirs`, with ever better scores for them."""
    summaries = emd.summaries(theirs)
    likes, dislikes = (_rough(emd.summaries(ours), summaries) for ours in (liked, unliked))
    places = np.arange(len(theirs))
    yield places, _score(likes, dislikes, how)
    for distance, (tracks, pairs) in (emd.lower_bounds, BOUNDED), (emd.distances, EXACT):
        best = np.argsort(-_score(likes, dislikes, how))
        best = best[: tracks if how == "min" else min(tracks, pairs // len(liked))]
        places, theirs = places[best], theirs[best]
        # Only a track's nearest seed counts toward a minimum, so the others can be left out.
        likes = _measured(liked, theirs, likes[:, best], distance, pairs // len(best))
        dislikes = _measured(unliked, theirs, dislikes[:, best], distance, pairs // len(best))
        yield places, _score(likes, dislikes, how)


def _score(likes: Floats, dislikes: Floats, how: str) -> Floats:
    against = UNLIKE_WEIGHT * dislikes.max(axis=0) if len(dislikes) else 0
    return COMBINERS[how](likes, axis=0) - against


def _measured(ours: Floats, theirs: Floats, rough: Floats, distance: Distance, most: int) -> Floats:
    """Measure each track against the `most` of `ours` that seem nearest. The rest is -inf."""
    nearest = np.zeros(rough.shape, bool)
    if most := min(most, len(ours)):
        np.put_along_axis(nearest, np.argpartition(rough.T, -most)[:, -most:].T, True, axis=0)
    values = np.full(rough.shape, -np.inf, np.float32)
    for i in np.flatnonzero(nearest.any(axis=1)):
        values[i, nearest[i]] = _to_each(ours[i : i + 1], theirs[nearest[i]], distance)[0]
    return values


def _put_on_top(scores: Floats, rows: Ints, values: Floats) -> None:
    """Set better scores for some rows, and keep all others below those, in their order."""
    scores[rows] = -np.inf
    if np.isfinite(highest := scores.max()):
        scores += values.min() - highest - 1e-3
    scores[rows] = values
