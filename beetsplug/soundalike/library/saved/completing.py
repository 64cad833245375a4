"""Ask for what belongs with a saved playlist."""

import numpy as np

from ..sources import saved_path
from ..suggestions import Request
from .finding import Opened

# More seeds than these change the answer little, and slow it down.
MOST_SEEDS = 32
LATEST_SEEDS = 8


def request_for(opened: Opened, request: Request) -> Request:
    """Add the playlist's seeds, where `request` has none, and its dismissals."""
    playlist, contents = opened.playlist, opened.playlist.contents
    entries = sorted(contents.entries(), key=lambda member: member.key)
    members = opened.ids(entries)
    # Seeding with what was filled in would let the playlist drift from what was chosen.
    chosen = opened.ids([member for member in entries if not member.suggested]) or members
    seeds = request.seeds or spread(chosen)
    liked = {*members, *seeds}
    dismissed = [i for i in opened.ids(contents.dismissals()) if i not in liked]
    return request._replace(
        seeds=seeds,
        unliked=[*request.unliked, *spread(dismissed, MOST_SEEDS // 2)],
        heard=[*request.heard, *members, *dismissed],
        own_sources=[saved_path(playlist.name), *([bytes(playlist.file)] if playlist.file else [])],
    )


def spread(ids: list[int], most: int = MOST_SEEDS) -> list[int]:
    """The latest, so that every edit shows, and others evenly."""
    if len(ids) <= most:
        return ids
    places = np.linspace(0, len(ids) - LATEST_SEEDS - 1, most - LATEST_SEEDS)
    return [ids[int(place)] for place in places] + ids[-LATEST_SEEDS:]
