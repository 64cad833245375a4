"""Turn scores into a list of suggestions."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..errors import SoundalikeError
from .rules import Rules
from .tracks import Track
from .variety import Pool

SHUFFLE_NOISE = 0.3
MOST_FILTERED_RESULTS = 5000
FIRST_BATCH = 64


class Choice(NamedTuple):
    track: Track
    score: float
    """The similarity after variety and shuffling, which never rises down the list."""
    similarity: float


def choose(
    similarity: Floats,
    sound: Floats,
    tracks_at: Callable[[Ints], list[Track]],
    *,
    rows: Ints | None = None,
    seeds: Sequence[Track],
    unliked: Sequence[Track] = (),
    rules: Rules,
) -> list[Choice]:
    """Pick suggestions, best first.

    `tracks_at` returns the candidates at some rows of the model, in their order. It
    is asked only for `rows`, and for no more of the ranking than the choice needs.
    """
    rows = np.arange(len(similarity)) if rows is None else rows
    rows = rows[np.isfinite(similarity[rows])]
    spread = _spread(similarity, [seed.row for seed in seeds])
    scores = similarity
    if rules.shuffle_seed is not None:
        # Bounded noise reorders the good results and lifts no bad one among them.
        noise = np.random.default_rng(rules.shuffle_seed).random(len(scores))
        scores = scores - SHUFFLE_NOISE * spread * noise
    named_ids = {track.id for track in (*seeds, *unliked)}
    batches = (
        [track for track in tracks_at(batch) if track.id not in named_ids]
        for batch in _ranked_batches(scores, rows)
    )
    if rules.variety:
        if min(rules.count, len(rows)) > MOST_FILTERED_RESULTS:
            raise SoundalikeError(f"more than {MOST_FILTERED_RESULTS:,} results need --variety 0")
        picks = Pool(scores, sound, seeds, unliked, rules).picks(batches, spread)
    else:
        picks = _in_order(batches, scores, rules.per_artist)

    choices, ceiling = [], np.inf
    for track, score in islice(picks, min(rules.count, 2**31)):
        ceiling = min(ceiling, score)
        choices.append(Choice(track, ceiling, float(similarity[track.row])))
    return choices


def _spread(similarity: Floats, seed_rows: list[int]) -> float:
    """How far a good suggestion scores above a middling one, in the method's units."""
    ordered = np.sort(np.delete(similarity, seed_rows))
    ordered = ordered[np.isfinite(ordered)]
    return float(ordered[-1] - ordered[len(ordered) // 2]) if len(ordered) else 0


def _ranked_batches(scores: Floats, rows: Ints) -> Iterator[Ints]:
    ranking = rows[np.argsort(-scores[rows], kind="stable")]
    start, end = 0, FIRST_BATCH
    while start < len(ranking):
        yield ranking[start:end]
        start, end = end, 2 * end


def _in_order(
    batches: Iterator[list[Track]], scores: Floats, per_artist: int | None
) -> Iterator[tuple[Track, float]]:
    heard: Counter[Hashable] = Counter()
    for track in (track for batch in batches for track in batch):
        if per_artist:
            heard[artist := track.variety_key()] += 1
            if heard[artist] > per_artist:
                continue
        yield track, float(scores[track.row])
