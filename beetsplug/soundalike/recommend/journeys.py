"""A gradual path of a given length from one track to another."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..errors import TooFewError
from ..model.space import distances, unit
from ..track import Track
from .rules import Kinds
from .variety import share_an_artist
from .versions import Songs

GRAPH_TRACKS = 1200
WAYPOINTS = 12
# An edge costs its length to this power, so that one long step costs more than many short.
STEEPNESS = 12
SAME_ARTIST_STEP = 1.7


class Route(NamedTuple):
    start: Track
    end: Track
    size: int
    """With both ends."""
    variety: float
    heard: Sequence[Track] = ()


def journey(
    sound: Floats, rows: Ints, tracks_at: Callable[[Ints], list[Track]], route: Route
) -> list[Track]:
    """Return the tracks, with both ends. Those between come from `rows`."""
    near = tracks_at(_corridor(sound, rows, sound[route.start.row], sound[route.end.row]))
    tracks = [route.start, *_usable(near, route), route.end]
    if len(tracks) >= route.size:
        costs = _costs(sound, tracks, route.variety)
        order = _by_progress(costs)
        tracks, costs = [tracks[i] for i in order], costs[np.ix_(order, order)]
        costs[np.tril_indices(len(costs))] = np.inf  # Going only forward repeats nothing.
        while path := _cheapest_path(costs, route.size):
            repeats = _repeats(tracks, path) if route.variety else []
            if not repeats:
                return [tracks[i] for i in path]
            costs[:, repeats] = np.inf
    raise TooFewError(
        f"too few tracks for a journey of {route.size}: ask for fewer, or loosen the filters"
    )


def _corridor(sound: Floats, rows: Ints, start: Floats, end: Floats) -> Ints:
    """In a large library: rows near the straight line, and a sample of all, for detours."""
    if len(rows) <= GRAPH_TRACKS:
        return rows
    shares = np.linspace(0, 1, WAYPOINTS)[:, None]
    cosines = (unit((1 - shares) * start + shares * end) @ sound.T)[:, rows]
    each = GRAPH_TRACKS * 3 // 4 // WAYPOINTS
    nearest = np.argpartition(cosines, -each)[:, -each:]
    # Rows are in the order of their hashes, so the first are a fair sample.
    return np.union1d(rows[nearest], rows[: GRAPH_TRACKS // 4])


def _usable(tracks: list[Track], route: Route) -> list[Track]:
    ends = [route.start, route.end]
    known, kinds = Songs([*route.heard, *(ends if route.variety else [])]), Kinds(ends)
    usable = [
        track
        for track in tracks
        if track not in ends and track not in known and (not route.variety or kinds.suit(track))
    ]
    return list({track.row: track for track in reversed(usable)}.values())


def _costs(sound: Floats, tracks: list[Track], variety: float) -> Floats:
    lengths = distances(sound[[track.row for track in tracks]])
    # Within an artist steps are short, and a journey would otherwise linger there.
    shortest = SAME_ARTIST_STEP * variety * share_an_artist(tracks)
    costs: Floats = lengths**STEEPNESS + shortest.astype(np.float32) ** STEEPNESS
    return costs


def _by_progress(costs: Floats) -> Ints:
    """Order the tracks by how much nearer the last they are than the first, over the graph."""
    progress = _path_costs(costs, 0) - _path_costs(costs, len(costs) - 1)
    progress[0], progress[-1] = -np.inf, np.inf
    return np.argsort(progress, kind="stable")


def _path_costs(costs: Floats, source: int) -> Floats:
    """Bellman-Ford, which takes less time here than importing SciPy's Dijkstra."""
    known: Floats = costs[source].copy()
    changed = np.arange(len(costs))
    while len(changed):
        through = (known[changed, None] + costs[changed]).min(axis=0)
        changed = np.flatnonzero(through < known)
        known[changed] = through[changed]
    return known


def _cheapest_path(costs: Floats, count: int) -> list[int]:
    """The path through exactly `count` places from the first to the last, if there is one."""
    totals = [np.where(np.arange(len(costs)) == 0, 0, np.inf).astype(np.float32)]
    for _ in range(count - 1):
        totals.append((totals[-1][:, None] + costs).min(axis=0))
    if np.isinf(totals[-1][-1]):
        return []
    path = [len(costs) - 1]
    for before in reversed(totals[:-1]):
        path.append(int((before + costs[:, path[-1]]).argmin()))
    return path[::-1]


def _repeats(tracks: list[Track], path: list[int]) -> list[int]:
    songs = Songs()
    return [place for place in path[1:-1] if not songs.admit(tracks[place])]
