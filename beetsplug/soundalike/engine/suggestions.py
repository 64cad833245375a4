"""Answer a request for suggestions from the library as it is now."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from math import inf
from typing import NamedTuple

import numpy as np
from beets.library import Item
from numpy.typing import NDArray

from ..arrays import Floats, Ints
from ..errors import NotFoundError, SoundalikeError
from ..model import row_count
from ..phrases import counted
from ..recommend.methods import METHODS, Query
from ..recommend.rules import Rules
from ..recommend.selection import SLACK_SECONDS, Choice, choose
from ..store import files, tracks
from ..store.database import Database
from ..store.files import File
from ..track import Track
from .held import Held
from .snapshot import Snapshot
from .verifying import Verifier


class Request(NamedTuple):
    seeds: Sequence[int]
    rules: Rules
    unliked: Sequence[int] = ()
    candidates: set[int] | None = None
    method: str = "blend"
    combine: str | None = None
    explain: bool = False
    heard: Sequence[int] = ()
    """Left out, with their versions, without steering."""
    own_sources: Sequence[bytes] = ()
    """The lists that the seeds come from, which are not to count as evidence."""


@dataclass(frozen=True)
class Suggestion:
    track: Track
    score: float
    """What ranked it, after variety and shuffling. It compares only within one answer."""
    similarity: float
    """The method's own value."""
    seed: Track | None
    """The closest seed. This and `reasons` are empty with `explain=False`."""
    reasons: list[str]
    _items: Callable[[], dict[int, Item]] = field(repr=False, compare=False)

    @property
    def id(self) -> int:
        return self.track.id

    @property
    def item(self) -> Item:
        if item := self._items().get(self.id):
            return item
        raise NotFoundError(f"{self.track.label} has left the library")


class Suggestions(list[Suggestion]):
    """The best first, with what they rest on."""

    seeds: Sequence[Track] = ()
    unusable: Sequence[File] = ()
    """Tracks that the request named, but that have no analysis."""
    missing: Sequence[File] = ()
    """Suggestions whose files are out of reach, with all others, as on an unmounted drive."""
    why_empty: str = ""
    shortfall: str = ""
    """A sentence, if they ran out before the count or the length that was asked for."""


class Scene:
    """A request, in terms of a snapshot's rows and tracks."""

    def __init__(self, snapshot: Snapshot, request: Request, barred: set[int]) -> None:
        self.snapshot = snapshot.without(request.own_sources)
        self.request, self.method, self._barred = request, METHODS[request.method], barred
        rows = snapshot.rows
        self.seeds, unliked = map(rows.tracks_with_ids, (request.seeds, request.unliked))
        self.heard = [*unliked, *rows.tracks_with_ids(request.heard)]
        if not self.seeds:
            raise SoundalikeError("the library changed during the query: try again")
        if self.method.needs_lists and not self.snapshot.has_lists:
            raise SoundalikeError("this method needs playlists: see `beet soundalike status`")
        candidates = None if request.candidates is None else rows.of_items(request.candidates)
        liked_rows, unliked_rows = (sorted({t.row for t in some}) for some in (self.seeds, unliked))
        self.query = Query(liked_rows, unliked_rows, request.combine, candidates)

    def allows(self, item_id: int) -> bool:
        if item_id in self._barred or item_id in self.snapshot.rows.excluded:
            return False
        return self.request.candidates is None or item_id in self.request.candidates

    def allows_each(self, item_ids: Ints) -> NDArray[np.bool_]:
        allowed = ~np.isin(item_ids, [*self._barred, *self.snapshot.rows.excluded])
        candidates = self.request.candidates
        return allowed if candidates is None else allowed & np.isin(item_ids, [*candidates])

    def rows(self) -> Ints:
        rows = self.query.candidates
        return np.arange(row_count(self.snapshot.model)) if rows is None else rows

    def tracks_at(self, rows: Ints) -> list[Track]:
        allowed = [track for track in self.snapshot.rows.tracks_at(rows) if self.allows(track.id)]
        return files.playable(self.snapshot.db, allowed)


class Goal:
    """What is asked for: here the best tracks. `goals` has the others."""

    noun = "track"

    def score(self, scene: Scene) -> Floats:
        """Return a value for each row of the model."""
        return scene.method.scores(scene.snapshot, scene.query)

    def select(self, scene: Scene, scores: Floats) -> list[Choice]:
        return _best_tracks(scene, scores, scene.request.rules)

    def why_empty(self, scene: Scene, scores: Floats) -> str:
        if scene.request.candidates == set():
            return "no track matches the filter; widen it"
        if _best_tracks(scene, scores, Rules(count=1, variety=0)):
            if _best_tracks(scene, scores, replace(scene.request.rules, seconds=inf)):
                return "no track that belongs here is short enough for the time that is left"
            return (
                "the filters for albums, versions, speech and length leave none; try a variety of 0"
            )
        if not scene.method.combines:
            method = scene.request.method
            return f"the {method} method finds no track that shares anything with the seeds"
        return self.none_left(scene)

    def none_left(self, scene: Scene) -> str:
        excluding = scene.snapshot.db.settings.exclude
        cure = "narrow soundalike.exclude" if excluding else "analyse more music"
        cure = cure if scene.request.candidates is None else "widen the filter"
        return f"there is no other analysed {self.noun} to suggest; {cure}"


def suggest(db: Database, snapshots: Held[Snapshot], request: Request, goal: Goal) -> Suggestions:
    """Bring a snapshot up to date, score, select and explain."""
    verifier = Verifier(db, snapshots, [*request.seeds, *request.unliked])
    request = _usable_part(request, verifier)
    while True:
        scene = Scene(verifier.snapshot, request, verifier.barred)
        scores = goal.score(scene)
        choices = goal.select(scene, scores)
        if verifier.confirm([choice.track for choice in choices]):
            break
    found = Suggestions(_explained(scene, choices))
    by_id = {seed.id: seed for seed in scene.seeds}
    found.seeds = [by_id[i] for i in request.seeds if i in by_id]
    found.unusable, found.missing = verifier.unusable, verifier.missing
    if found:
        found.shortfall = _shortfall(request.rules, choices)
    else:
        found.why_empty = goal.why_empty(scene, scores)
    return found


def _usable_part(request: Request, verifier: Verifier) -> Request:
    tracks.check_found(request.seeds, (file.item_id for file in verifier.named))
    unliked = set(request.unliked)
    if not (seeds := [i for i in dict.fromkeys(request.seeds) if i not in unliked]):
        raise SoundalikeError("the tracks to steer away from include every seed: name fewer")
    return request._replace(seeds=verifier.usable(seeds), unliked=sorted(unliked - verifier.barred))


def _best_tracks(scene: Scene, scores: Floats, rules: Rules) -> list[Choice]:
    return choose(
        scores,
        scene.snapshot.model["sound"],
        scene.tracks_at,
        rows=scene.rows(),
        seeds=scene.seeds,
        heard=scene.heard,
        rules=rules,
    )


def _explained(scene: Scene, choices: Sequence[Choice]) -> Iterable[Suggestion]:
    items = cache(partial(tracks.items, scene.snapshot.db, [c.track.id for c in choices]))
    if not scene.request.explain:
        return [Suggestion(*choice, None, [], items) for choice in choices]
    seed_at = {seed.row: seed for seed in scene.seeds}
    whys = scene.method.explain(scene.snapshot, scene.query, [c.track.row for c in choices])
    return [
        Suggestion(*choice, seed_at[why.seed_row], why.reasons, items)
        for choice, why in zip(choices, whys, strict=True)
    ]


def _shortfall(rules: Rules, choices: Sequence[Choice]) -> str:
    seconds = sum(choice.track.length for choice in choices)
    if len(choices) == rules.count or seconds >= rules.seconds - SLACK_SECONDS:
        return ""
    minutes = counted(round(seconds / 60), "minute")
    lasting = f", of {minutes} in all," if rules.seconds < inf else ""
    return f"Only {counted(len(choices), 'more track')}{lasting} could be found."
