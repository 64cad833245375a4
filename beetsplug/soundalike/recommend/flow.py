"""Order a set for listening: small jumps in sound, artists apart, works whole."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

import numpy as np

from ..arrays import Floats, Ints
from ..errors import SoundalikeError
from ..limits import MOST_ORDERED, SHAPES
from ..model.space import distances
from ..names.titles import work_key
from ..track import Track
from . import segues
from .variety import share_an_artist

SAME_ARTIST_COST = 4  # Twice the longest jump.
STAGES = 8

STARTS_TIMES_SIZE = 400
LONGEST_MOVED = 3
LEAST_GAIN = 1e-6


def in_flow(
    sound: Floats, tracks: Sequence[Track], after: Track | None = None, *, dj: bool = False
) -> list[int]:
    """Return places in `tracks`. `after` is a track that plays just before them.

    With `dj`, close tempos and compatible keys count more than the sound does.
    """
    if len(tracks) > MOST_ORDERED:
        raise SoundalikeError(f"at most {MOST_ORDERED:,} tracks can be ordered by flow")
    if not (works := _works(tracks)):
        return []
    every = [*tracks, after] if after else tracks
    costs = distances(sound[[track.row for track in every]])
    costs[share_an_artist(every)] += SAME_ARTIST_COST
    if dj:
        costs += segues.costs(every)
    firsts, lasts = ([work[end] for work in works] for end in (0, -1))
    first_costs = costs[-1, firsts] if after else np.zeros(len(works))
    order = cheap_order(costs[np.ix_(lasts, firsts)], first_costs)
    return [place for work in order for place in works[work]]


def in_shape(sound: Floats, tracks: Sequence[Track], shape: str, *, dj: bool = False) -> list[int]:
    """Let the energy follow one of `SHAPES`, in stages that are each in flow."""
    energies = np.array([track.energy for track in tracks], float)
    usual = np.nanmedian(energies) if not np.isnan(energies).all() else 0
    rising = np.argsort(np.nan_to_num(energies, nan=usual), kind="stable")
    descends = np.arange(len(rising)) % 3 == 1  # The peak comes two thirds of the way in.
    peaking = np.append(rising[~descends], rising[descends][::-1])
    places = dict(zip(SHAPES, [rising, rising[::-1], peaking], strict=True))[shape]
    order: list[int] = []
    for stage in np.array_split(places, STAGES):
        last = tracks[order[-1]] if order else None
        order += [int(stage[i]) for i in in_flow(sound, [tracks[i] for i in stage], last, dj=dj)]
    return order


def _works(tracks: Sequence[Track]) -> list[list[int]]:
    """Group the movements of each recording of a work, in their order. Most stand alone."""
    works: dict[Hashable, list[int]] = defaultdict(list)
    for place, track in enumerate(tracks):
        work = work_key(track.work, track.title)
        works[(track.album_key(), work) if work else place].append(place)
    return [sorted(places, key=lambda i: tracks[i].position) for places in works.values()]


def cheap_order(costs: Floats, first_costs: Floats) -> Ints:
    """Visit everything once, by local search.

    `costs[a, b]` is that of going from a to b, and `first_costs` of starting at each.
    """
    count = len(costs)
    # One more place, before the first and after the last, lets every move treat ends alike.
    closed = np.pad(costs, (0, 1))
    closed[count, :count] = first_costs
    rng = np.random.default_rng(0)
    orders = [rng.permutation(count) for _ in range(STARTS_TIMES_SIZE // (count + 1))]
    tours = [
        _improved(closed, np.array([count, *order, count]))
        for order in (_greedy(closed), *orders[1:])
    ]
    return min(tours, key=lambda tour: closed[tour[:-1], tour[1:]].sum())[1:-1]


def _greedy(closed: Floats) -> Ints:
    order, visited = [len(closed) - 1], np.zeros(len(closed))
    for _ in range(len(closed) - 1):
        visited[order[-1]] = np.inf
        order.append(int((closed[order[-1]] + visited).argmin()))
    return np.array(order[1:], int)


def _improved(costs: Floats, tour: Ints) -> Ints:
    improving = True
    while improving:
        improving = False
        for start in range(1, len(tour) - 1):
            moves = [_moved(costs, tour, start, size) for size in range(1, LONGEST_MOVED + 1)]
            gain, better = max([_reversed(costs, tour, start), *moves], key=lambda move: move[0])
            if gain > LEAST_GAIN:
                tour, improving = better, True
    return tour


def _reversed(costs: Floats, tour: Ints, start: int) -> tuple[float, Ints]:
    """The best reversal of a stretch that begins at `start` (2-opt), with its gain."""
    before, first, lasts, afters = tour[start - 1], tour[start], tour[start:-1], tour[start + 1 :]
    old = costs[before, first] + np.cumsum(costs[lasts, afters], dtype=np.float64)
    back = np.r_[0, np.cumsum(costs[afters, lasts][:-1], dtype=np.float64)]
    gains = old - back - costs[before, lasts] - costs[first, afters]
    end = start + int(gains.argmax()) + 1
    return gains.max(), np.concatenate([tour[:start], tour[start:end][::-1], tour[end:]])


def _moved(costs: Floats, tour: Ints, start: int, size: int) -> tuple[float, Ints]:
    """The best place for a short stretch (Or-opt), with the gain of moving it there."""
    end = min(start + size, len(tour) - 1)
    stretch, rest = tour[start:end], np.concatenate([tour[:start], tour[end:]])
    added = costs[rest[:-1], stretch[0]].astype(np.float64) + costs[stretch[-1], rest[1:]]
    added -= costs[rest[:-1], rest[1:]]
    place = int(added.argmin()) + 1
    return added[start - 1] - added.min(), np.concatenate([rest[:place], stretch, rest[place:]])
