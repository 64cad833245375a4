"""Tell which things in two lists are the same, and merge two changes to a list."""

from bisect import bisect
from collections import defaultdict, deque
from collections.abc import Hashable, Iterator, Sequence


def paired(
    ours: Sequence[Sequence[Hashable]], theirs: Sequence[Sequence[Hashable]]
) -> dict[int, int]:
    """Map places in `theirs` to places in `ours`, using each once and the earliest first.

    A thing is a row of signs, the surest first. An empty sign says nothing.
    """
    pairs: dict[int, int] = {}
    for sign in range(len(ours[0]) if ours else 0):
        taken, waiting = set(pairs.values()), defaultdict[Hashable, deque[int]](deque)
        for place, signs in enumerate(ours):
            if signs[sign] and place not in taken:
                waiting[signs[sign]].append(place)
        for place, signs in enumerate(theirs):
            if place not in pairs and waiting[signs[sign]]:
                pairs[place] = waiting[signs[sign]].popleft()
    return pairs


def merged(base: list[int], ours: list[int], theirs: list[int]) -> list[int]:
    """Make in `ours` the removals, additions and moves that turned `base` into `theirs`."""
    still_here, still_there = _unmoved(base, ours), _unmoved(base, theirs)
    removed = set(base) - (set(ours) & set(theirs))
    placed = set(theirs) - still_there - removed
    # What they placed follows the last key that neither side has moved.
    after, anchor = defaultdict[int | None, list[int]](list), None
    last = next((key for key in reversed(theirs) if key in still_there), None)
    at_end: list[int] = []
    past_last = last is None
    for key in theirs:
        if key in placed:
            (at_end if past_last else after[anchor]).append(key)
        elif key in still_here:
            anchor = key
        past_last |= key == last
    kept = [key for key in ours if key not in removed and key not in placed]
    return [*after[None], *(one for key in kept for one in (key, *after[key])), *at_end]


def _unmoved(base: list[int], changed: list[int]) -> set[int]:
    """The most keys that are in the same order in both: a longest increasing subsequence."""
    places = {key: place for place, key in enumerate(base)}
    ends: list[int] = []
    before: dict[int, int | None] = {}
    for place in (places[key] for key in changed if key in places):
        length = bisect(ends, place)
        before[place] = ends[length - 1] if length else None
        ends[length : length + 1] = [place]

    def chain(place: int | None) -> Iterator[int]:
        while place is not None:
            yield base[place]
            place = before[place]

    return set(chain(ends[-1] if ends else None))
