"""Learn from listening history: what is played in one sitting belongs together."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from ..disk import Stamp
from ..phrases import shown
from ..store.database import Database
from ..store.plays import Plays
from ..store.sources import Source
from ..track import Track
from . import ALBUM_WEIGHT, Found, Reading

if TYPE_CHECKING:
    from ..playlists.matching import Matcher
    from .listens import Listen

# A scrobbler changes its file with every track, and a long history is slow to read.
LARGE_BYTES = 2 * 10**6
LARGE_REST_SECONDS = 86_400
GAP_SECONDS = 30 * 60
LONGEST_RUN = 25
RUN_WEIGHT = 0.5  # A run is less deliberate than a playlist.


class History:
    name, entries = "history", "listens"

    def roots(self, db: Database) -> Sequence[Path]:
        return db.settings.history

    def find(self, db: Database, known: Sequence[Source], *, thorough: bool) -> Iterator[Found]:
        for path in db.settings.history:
            with suppress(OSError):
                stamp = Stamp.of(path)
                rest = LARGE_REST_SECONDS if stamp.size > LARGE_BYTES else 0
                yield Found(bytes(path), str(stamp), rest)

    def read(self, db: Database, name: bytes, matcher: "Matcher") -> Reading:
        from .listens import read_history

        events, faults = read_history(path := Path(os.fsdecode(name)))
        listens = [one for one in events if not one.is_skip]
        listened = cache(matcher.lookup.listened)

        def match(listen: "Listen") -> Track | None:
            return listened(listen.artist, listen.title, listen.album, listen.recording_id)

        matched = [list(filter(None, map(match, run))) for run in runs(listens)]
        unmatched = [f"{one.artist} - {one.title}" for one in listens[::-1] if not match(one)]
        return Reading(
            shown(path.name),
            len(listens) + len(faults),
            [([track.id for track in run], run_weight(run)) for run in matched],
            faults + unmatched,
            plays=_tallied((track.id, one) for one in events if (track := match(one))),
        )


def _tallied(events: Iterable[tuple[int, "Listen"]]) -> dict[int, Plays]:
    """Take item ids with their listens, oldest first."""
    tallies: dict[int, Plays] = defaultdict(Plays)
    for item_id, one in events:
        plays, skips, last_played, _ = tallies[item_id]
        tallies[item_id] = (
            Plays(plays, skips + 1, last_played)
            if one.is_skip
            else Plays(plays + 1, skips, one.time)
        )
    return tallies


def runs(listens: Sequence["Listen"]) -> Iterator[Sequence["Listen"]]:
    """Cut at each long pause. A very long run is cut again, as its ends have little in common."""
    start = 0
    for end in range(1, len(listens) + 1):
        if end == len(listens) or listens[end].time - listens[end - 1].time > GAP_SECONDS:
            length = end - start
            pieces = -(-length // LONGEST_RUN)
            for i in range(pieces):
                yield listens[start + i * length // pieces : start + (i + 1) * length // pieces]
            start = end


def run_weight(tracks: Sequence[Track]) -> float:
    """Playing an album through shows its running order, not what the listener pairs."""
    straight = [
        bool(a.album) and a.album == b.album and b.number - a.number in {0, 1, 1 - a.number}
        for a, b in pairwise(tracks)
    ]
    chosen = 1 - sum(straight) / max(len(straight), 1)
    return round(RUN_WEIGHT * max(chosen, ALBUM_WEIGHT), 3)
