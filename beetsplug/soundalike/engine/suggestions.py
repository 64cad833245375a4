"""Answer a request for suggestions from the library as it is now."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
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
from ..recommend.relevance import Relevance
from ..recommend.rules import Rules
from ..recommend.selection import SLACK_SECONDS, Choice, choose
from ..store import files, tracks
from ..store.database import Database
from ..store.files import File
from ..track import Track
from .held import Held
from .snapshot import Snapshot
from .verifying import Verifier

NONE_GOOD = "no track that is left is a good match"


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
    listening: bool = False
    """Whether to favour what is liked, and rest what was played lately."""


@dataclass(frozen=True)
class Suggestion:
    track: Track
    score: float
    """What ranked it, after variety and shuffling. It compares only within one answer."""
    similarity: float
    """The method's own value."""
    match: float | None
    """From 0 to 1, comparable between answers. A journey's steps and outliers have none."""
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
    left_poor_ones: bool = False
    """Whether it is short or empty because the rest are poor matches."""


class Scene:
    """A request, in terms of a snapshot's rows and tracks."""

    def __init__(self, snapshot: Snapshot, request: Request, barred: set[int]) -> None:
        self.snapshot = snapshot.without(request.own_sources)
        self.request, self.method = request, METHODS[request.method]
        self.barred = barred | snapshot.unwanted(request.candidates)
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

    @cached_property
    def relevance(self) -> Relevance:
        scores = self.method.scores(self.snapshot, self.query)
        return Relevance(self.snapshot, self.method, self.query, scores)

    @cached_property
    def handicaps(self) -> Floats | float:
        by_listening = self.snapshot.listening.handicaps() if self.request.listening else 0
        return self.relevance.handicaps() + by_listening

    def allows(self, item_id: int) -> bool:
        if item_id in self.barred:
            return False
        return self.request.candidates is None or item_id in self.request.candidates

    def allows_each(self, item_ids: Ints) -> NDArray[np.bool_]:
        allowed = ~np.isin(item_ids, [*self.barred])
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
    fills = True
    """Whether it is short of something if it has fewer tracks than the rules' count."""

    def score(self, scene: Scene) -> Floats:
        """Return a value for each row of the model."""
        return scene.relevance.scores

    def select(self, scene: Scene, scores: Floats) -> list[Choice]:
        return _best_tracks(scene, scene.request.rules)

    def match(self, scene: Scene, choice: Choice) -> float | None:
        return round(float(scene.relevance.matches[choice.track.row]), 3)

    def has_poor_ones_left(self, scene: Scene) -> bool:
        """Whether the list would have gone on but for the least match."""
        rows, rules = scene.rows(), replace(scene.request.rules, count=1)
        return bool(_chosen(scene, rows[~scene.relevance.is_good(rules)[rows]], rules))

    def why_empty(self, scene: Scene, scores: Floats) -> str:
        if scene.request.candidates == set():
            return "no track matches the filter; widen it"
        if _best_tracks(scene, Rules(count=1, variety=0)):
            if _best_tracks(scene, replace(scene.request.rules, seconds=inf)):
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
    found = Suggestions(_explained(scene, goal, choices))
    by_id = {seed.id: seed for seed in scene.seeds}
    found.seeds = [by_id[i] for i in request.seeds if i in by_id]
    found.unusable, found.missing = verifier.unusable, verifier.missing
    is_short = goal.fills and _is_short(request.rules, choices)
    found.left_poor_ones = is_short and goal.has_poor_ones_left(scene)
    if not found:
        found.why_empty = NONE_GOOD if found.left_poor_ones else goal.why_empty(scene, scores)
    elif is_short:
        found.shortfall = _shortfall(request.rules, found)
    return found


def _usable_part(request: Request, verifier: Verifier) -> Request:
    tracks.check_found(request.seeds, (file.item_id for file in verifier.named))
    unliked = set(request.unliked)
    if not (seeds := [i for i in dict.fromkeys(request.seeds) if i not in unliked]):
        raise SoundalikeError("the tracks to steer away from include every seed: name fewer")
    return request._replace(seeds=verifier.usable(seeds), unliked=sorted(unliked - verifier.barred))


def _best_tracks(scene: Scene, rules: Rules) -> list[Choice]:
    rows = scene.rows()
    return _chosen(scene, rows[scene.relevance.is_good(rules)[rows]], rules)


def _chosen(scene: Scene, rows: Ints, rules: Rules) -> list[Choice]:
    return choose(
        scene.relevance.scores,
        scene.snapshot.model["sound"],
        scene.tracks_at,
        rows=rows,
        seeds=scene.seeds,
        heard=scene.heard,
        handicaps=scene.handicaps,
        rules=rules,
    )


def _explained(scene: Scene, goal: Goal, choices: Sequence[Choice]) -> Iterable[Suggestion]:
    items = cache(partial(tracks.items, scene.snapshot.db, [c.track.id for c in choices]))
    if not scene.request.explain:
        return [Suggestion(*one, goal.match(scene, one), None, [], items) for one in choices]
    seed_at = {seed.row: seed for seed in scene.seeds}
    whys = scene.method.explain(scene.snapshot, scene.query, [c.track.row for c in choices])
    return [
        Suggestion(*one, goal.match(scene, one), seed_at[why.seed_row], why.reasons, items)
        for one, why in zip(choices, whys, strict=True)
    ]


def _is_short(rules: Rules, choices: Sequence[Choice]) -> bool:
    seconds = sum(choice.track.length for choice in choices)
    return len(choices) < rules.count and seconds < rules.seconds - SLACK_SECONDS


def _shortfall(rules: Rules, found: Suggestions) -> str:
    if found.left_poor_ones:
        return f"Good matches ran out after {counted(len(found), 'track')}."
    minutes = counted(round(sum(one.track.length for one in found) / 60), "minute")
    lasting = f", of {minutes} in all," if rules.seconds < inf else ""
    return f"Only {counted(len(found), 'more track')}{lasting} could be found."
