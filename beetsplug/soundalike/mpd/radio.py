"""Choose the next track.

Only what the user chose is a seed. A radio that seeds from its own picks drifts away.
"""

from collections import Counter
from collections.abc import Sequence

from ..api import Soundalike
from ..errors import NoMatchError
from ..track import Track
from .pairing import Pairing
from .state import Player

SEEDS = 5
SKIPS = 5
SHORTLIST, FINALISTS = 10, 4
MATCH_SLACK = 0.2  # What another artist, or a smoother change, may cost.
ARTISTS_RESTED = 2
MEMORY_SECONDS = 86_400


class Radio:
    def __init__(self, soundalike: Soundalike) -> None:
        self._soundalike = soundalike
        self._last = Player()
        self._chosen: list[str] = []
        """The user's latest run of choices, the newest last."""
        self._run_is_over = False
        self._skipped: list[str] = []
        self._picked: set[str] = set()
        self._expected: str | None = None
        self._started: set[str] = set()
        self._heard_at: dict[str, float] = {}

    def observe(self, now: Player, pairing: Pairing) -> None:
        last, self._last = self._last, now
        if now.queue != last.queue:
            self._note_queue(last, now, pairing)
        if now.current and now.current != last.current:
            self._started.add(now.current)
            if now.current in self._picked:
                self._run_is_over = True
            elif now.current in pairing.tracks:
                self._choose([now.current])

    def note_skip(self, uri: str) -> None:
        self._skipped = [*self._skipped, uri][-SKIPS:]

    def note_pick(self, uri: str) -> None:
        """This comes before MPD is asked, as its answer may be lost."""
        self._expected = uri

    def pass_over(self, uri: str) -> None:
        self._heard_at[uri] = self._last.seen_at

    def waiting(self, now: Player) -> int:
        """How many tracks are yet to come. MPD does not show its random order."""
        if not now.has_next and now.is_random:
            return 0
        if now.is_random:
            return sum(uri not in self._started for uri in now.queue)
        return len(now.queue) - 1 - (now.position or 0)

    def pick(self, now: Player, pairing: Pairing) -> Track:
        kept = [uri for uri in self._chosen if uri not in self._skipped]
        if not (seeds := pairing.ids(kept or self._chosen)[-SEEDS:]):
            raise NoMatchError("the queue has no track of the library to go on from: add one")
        lately = [uri for uri, at in self._heard_at.items() if now.seen_at - at < MEMORY_SECONDS]
        shortlist = self._soundalike.complete(
            seeds,
            SHORTLIST,
            within=list(pairing.uris),
            heard=pairing.ids({*lately, *now.queue}),
            unlike=[i for i in pairing.ids(self._skipped) if i not in seeds],
            listening=True,
            explain=False,
        )
        if not shortlist:
            raise NoMatchError("no track is left that was not queued in the last day")
        least = max(one.match or 0 for one in shortlist) - MATCH_SLACK
        good = [one.track for one in shortlist if (one.match or 0) >= least]
        before = pairing.ids(uri for uri in now.queue if uri not in self._skipped)
        return self._following(before[-ARTISTS_RESTED:], good)

    def _following(self, before: Sequence[int], shortlist: list[Track]) -> Track:
        """Of the best few by other artists, the one that follows on best."""
        resting = {key for t in self._soundalike.tracks(before) for key in t.variety_keys()}
        fresh = [track for track in shortlist if resting.isdisjoint(track.variety_keys())]
        finalists = (fresh or shortlist)[:FINALISTS]
        if not (last := self._soundalike.analysed_sample([*before[-1:]])):
            return finalists[0]
        closest = self._soundalike.complete(last, 1, within=finalists, variety=0, explain=False)
        return closest[0].track if closest else finalists[0]

    def _note_queue(self, last: Player, now: Player, pairing: Pairing) -> None:
        before, after = Counter(last.queue), Counter(now.queue)
        self._heard_at |= dict.fromkeys(before - after, now.seen_at)
        added = list(after - before)
        if self._expected in added:
            added.remove(self._expected)
            self._picked.add(self._expected)
            self._expected = None
        self._picked.difference_update(added)
        self._started.difference_update(added)
        known = [uri for uri in added if uri in pairing.tracks]
        is_new_queue = bool(added) and not before & after
        if is_new_queue or (known and self._run_is_over):
            self._chosen, self._skipped, self._run_is_over = [], [], False
        withdrawn = before.keys() - after.keys() - self._started
        self._chosen = [uri for uri in self._chosen if uri not in withdrawn]
        self._choose(known)

    def _choose(self, uris: list[str]) -> None:
        newest = set(uris)
        self._chosen = [uri for uri in self._chosen if uri not in newest] + uris
        self._skipped = [uri for uri in self._skipped if uri not in newest]
