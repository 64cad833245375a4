"""Turn scores into a list of tracks, albums or artists."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..errors import SoundalikeError
from ..limits import MOST_FILTERED
from ..track import Track
from .rules import Rules
from .variety import Pool, Ranking, ranked_batches
from .versions import Songs

# These two are shares of the gap between the best track and a middling one.
SHUFFLE_NOISE = 0.3
REACH = 0.6
SLACK_SECONDS = 60
MOST_PASSED_OVER = 50

ALBUMS_AN_ARTIST = 2


class Choice(NamedTuple):
    track: Track
    score: float
    """The similarity after variety and shuffling, which never rises down the list."""
    similarity: float


class Room:
    """The playing time that is left to fill, to within `SLACK_SECONDS`."""

    def __init__(self, seconds: float) -> None:
        self._left, self._passed_over = seconds, 0

    def admits(self, track: Track) -> bool:
        """Pass over some tracks that are too long. Far down the ranking, none is worth it."""
        self._passed_over += not self._fits(track)
        return self._fits(track) or self._passed_over > MOST_PASSED_OVER

    def take(self, track: Track) -> bool:
        """Return False once the list is to end."""
        if self._left <= min(SLACK_SECONDS, track.length / 2) or not self._fits(track):
            return False
        self._left -= track.length
        return True

    def _fits(self, track: Track) -> bool:
        return track.length <= self._left + SLACK_SECONDS


def choose(
    similarity: Floats,
    sound: Floats,
    tracks_at: Callable[[Ints], list[Track]],
    *,
    rows: Ints | None = None,
    seeds: Sequence[Track],
    heard: Sequence[Track] = (),
    handicaps: Floats | float = 0,
    rules: Rules,
) -> list[Choice]:
    """Pick suggestions, best first.

    `tracks_at` returns the candidates at some rows of the model, in their order. It
    is asked only for `rows`, and for no more of the ranking than the choice needs.
    `heard` tracks are left out with their versions, whatever the variety.
    With variety, each row loses its share in `handicaps` of the same gap as `REACH`.
    """
    rows = np.arange(len(similarity)) if rows is None else rows
    rows = rows[np.isfinite(similarity[rows])]
    spread = spread_of(similarity, [seed.row for seed in seeds])
    scores = similarity
    if rules.shuffle_seed is not None:
        # Bounded noise reorders the good results and lifts no bad one among them.
        noise = np.random.default_rng(rules.shuffle_seed).random(len(scores))
        scores = scores - SHUFFLE_NOISE * spread * noise
    named_ids = {track.id for track in (*seeds, *heard)}

    def unnamed_at(rows: Ints) -> list[Track]:
        return [track for track in tracks_at(rows) if track.id not in named_ids]

    room = Room(rules.seconds)
    if rules.variety:
        if min(rules.count, len(rows)) > MOST_FILTERED:
            raise SoundalikeError(f"more than {MOST_FILTERED:,} results need --variety 0")
        scores = scores - spread * handicaps
        ranking = Ranking(scores, sound, rows, rules.variety * spread)
        picks = Pool(ranking, seeds, heard, rules, REACH * spread).picks(unnamed_at, room.admits)
    else:
        batches = map(unnamed_at, ranked_batches(scores, rows))
        known = Songs([] if rules.versions else heard)
        tracks = (t for t in chain.from_iterable(batches) if t not in known and room.admits(t))
        picks = _within_artist_limit(((track, float(scores[track.row])) for track in tracks), rules)

    choices, ceiling = [], np.inf
    for track, score in islice(picks, min(rules.count, 2**31)):
        if not room.take(track):
            break
        ceiling = min(ceiling, score)
        choices.append(Choice(track, ceiling, float(similarity[track.row])))
    return choices


def spread_of(similarity: Floats, seed_rows: Sequence[int]) -> float:
    """How far a good suggestion scores above a middling one, in the method's units."""
    ordered = np.sort(np.delete(similarity, seed_rows))
    ordered = ordered[np.isfinite(ordered)]
    # Among equal scores, any gap will do.
    return (float(ordered[-1] - ordered[len(ordered) // 2]) if len(ordered) else 0) or 1e-3


def _within_artist_limit(
    scored: Iterator[tuple[Track, float]], rules: Rules
) -> Iterator[tuple[Track, float]]:
    counts: Counter[str] = Counter()
    for track, score in scored:
        artists = track.variety_keys() if rules.per_artist else set()
        if all(counts[artist] != rules.per_artist for artist in artists):
            counts.update(artists)
            yield track, score


def ranked_groups(scores: Floats, owners: Ints) -> Iterator[tuple[int, float]]:
    """Yield each group's best place in `scores`, and its score. NaN marks a track to ignore.

    The score is the mean, with one middling track added so that a lone one seldom wins.
    """
    if not (finite := np.isfinite(scores)).any():
        return
    counted = ~np.isnan(scores)
    values = np.where(finite, scores, min(scores[finite].min(), 0))
    totals = np.bincount(owners, values * counted) + np.median(values[counted])
    means = totals / (np.bincount(owners, counted) + 1)
    for group in np.argsort(-means, kind="stable"):
        first, last = np.searchsorted(owners, [group, group + 1])
        if finite[first:last].any():
            best = first + np.where(finite[first:last], scores[first:last], -np.inf).argmax()
            yield int(best), float(means[group])


def choose_groups(leaders: Iterator[tuple[Track, float]], rules: Rules) -> list[Choice]:
    if rules.variety and rules.per_artist is None:
        rules = replace(rules, per_artist=ALBUMS_AN_ARTIST)
    picks = islice(_within_artist_limit(leaders, rules), min(rules.count, 2**31))
    return [Choice(track, score, score) for track, score in picks]
