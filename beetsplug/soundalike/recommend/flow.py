"""Order a set for listening: small jumps in sound, artists apart, works whole."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

import numpy as np

from ..arrays import Floats
from ..errors import SoundalikeError
from ..limits import MOST_ORDERED
from ..model.space import distances
from ..model.tour import cheap_order
from ..names.titles import work_key
from ..track import Track
from .variety import share_an_artist

SAME_ARTIST_COST = 4  # Twice the longest jump.


def in_flow(sound: Floats, tracks: Sequence[Track], after: Track | None = None) -> list[int]:
    """Return places in `tracks`. `after` is a track that plays just before them."""
    if len(tracks) > MOST_ORDERED:
        raise SoundalikeError(f"at most {MOST_ORDERED:,} tracks can be ordered by flow")
    if not (works := _works(tracks)):
        return []
    every = [*tracks, after] if after else tracks
    costs = distances(sound[[track.row for track in every]])
    costs[share_an_artist(every)] += SAME_ARTIST_COST
    firsts, lasts = ([work[end] for work in works] for end in (0, -1))
    first_costs = costs[-1, firsts] if after else np.zeros(len(works))
    order = cheap_order(costs[np.ix_(lasts, firsts)], first_costs)
    return [place for work in order for place in works[work]]


def _works(tracks: Sequence[Track]) -> list[list[int]]:
    """Group the movements of each recording of a work, in their order. Most stand alone."""
    works: dict[Hashable, list[int]] = defaultdict(list)
    for place, track in enumerate(tracks):
        work = work_key(track.work, track.title)
        works[(track.album_key(), work) if work else place].append(place)
    return [sorted(places, key=lambda i: tracks[i].position) for places in works.values()]
