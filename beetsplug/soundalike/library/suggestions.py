"""Answer a request for suggestions from the library as it is now."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import inf
from typing import NamedTuple, Protocol

import numpy as np

from ..arrays import Ints
from ..errors import RUN_ANALYZE, NoMatchError, SoundalikeError
from ..model import row_count
from ..phrases import counted
from ..recommend.choice import SLACK_SECONDS, Choice, choose
from ..recommend.explanations import explain
from ..recommend.methods import METHODS, Query
from ..recommend.rules import Rules
from ..recommend.tracks import Track
from . import files
from .collection import StoredCollection
from .database import Database
from .files import File, State
from .models import rows_of
from .verifying import until_verified, verified, with_files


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


class Why(NamedTuple):
    seed_id: int
    reasons: list[str]


class Answer(NamedTuple):
    choices: list[Choice]
    explanations: dict[int, Why]
    """By item id, if they were asked for."""
    seeds: list[int]
    unusable: list[File]
    """Seeds and unliked tracks that have no analysis."""
    missing: list[File]
    """Suggestions whose files are out of reach, with all others, as on an unmounted drive."""
    collection: StoredCollection


class Holder(Protocol):
    """Keeps a collection between queries, which may then be a little behind the library."""

    def get(self) -> StoredCollection: ...
    def renew(self) -> StoredCollection: ...


class Scene:
    """A request, in terms of a collection's rows and tracks."""

    def __init__(
        self, db: Database, collection: StoredCollection, request: Request, barred: set[int]
    ) -> None:
        self._db = db
        self.collection, self.request, self.method = collection, request, METHODS[request.method]
        tracks, self._barred = collection.tracks, barred
        self.seeds, unliked = tracks.with_ids(request.seeds), tracks.with_ids(request.unliked)
        self.heard = [*unliked, *tracks.with_ids(request.heard)]
        if not self.seeds:
            raise SoundalikeError("the library changed during the query: try again")
        if self.method.needs_lists and not collection.has_lists:
            raise SoundalikeError("this method needs playlists: see `beet soundalike status`")
        rows = None if request.candidates is None else tracks.rows_of(request.candidates)
        liked_rows, unliked_rows = (sorted({t.row for t in some}) for some in (self.seeds, unliked))
        self.query = Query(liked_rows, unliked_rows, request.combine, rows)

    def allows(self, item_id: int) -> bool:
        if item_id in self._barred or item_id in self.collection.tracks.excluded:
            return False
        return self.request.candidates is None or item_id in self.request.candidates

    def rows(self) -> Ints:
        rows = self.query.candidates
        return np.arange(row_count(self.collection.model)) if rows is None else rows

    def tracks_at(self, rows: Ints) -> list[Track]:
        tracks = [track for track in self.collection.tracks.at_rows(rows) if self.allows(track.id)]
        return with_files(self._db, tracks)


def best_tracks(scene: Scene) -> list[Choice]:
    return choose(
        scene.method.scores(scene.collection, scene.query),
        scene.collection.model["sound"],
        scene.tracks_at,
        rows=scene.rows(),
        seeds=scene.seeds,
        heard=scene.heard,
        rules=scene.request.rules,
    )


def suggest(
    db: Database,
    request: Request,
    holder: Holder | None = None,
    pick: Callable[[Scene], list[Choice]] = best_tracks,
) -> Answer:
    files.require_analyses(db)
    unliked = set(request.unliked)
    seeds = [i for i in dict.fromkeys(request.seeds) if i not in unliked]
    if not seeds:
        raise SoundalikeError("the tracks to steer away from include every seed: name fewer")
    named = verified(db, [*seeds, *unliked])
    unusable = [file for file in named if not file.analysis_id]
    barred = {file.item_id for file in unusable}
    seeds = [i for i in seeds if i not in barred]
    if not seeds:
        raise NoMatchError(_why_unusable(unusable))
    request = request._replace(seeds=seeds, unliked=sorted(unliked - barred))

    renew = holder.renew if holder else lambda: StoredCollection(db)
    collection = holder.get() if holder else renew()
    analysis_ids = [file.analysis_id for file in named if file.analysis_id]
    if (rows_of(collection.model["analysis_id"], analysis_ids) < 0).any():
        collection = renew()

    def attempt(collection: StoredCollection, lost: set[int]) -> tuple[Answer, list[Track]]:
        scene = Scene(db, collection.without(request.own_sources), request, barred | lost)
        choices = pick(scene)
        tracks = [choice.track for choice in choices]
        found = files.survey(db, [track.id for track in tracks])
        missing = [file for file in found if file.state is State.MISSING]
        whys = _explained(scene, tracks) if request.explain else {}
        return Answer(choices, whys, seeds, unusable, missing, collection), tracks

    return until_verified(db, collection, renew, attempt)


def shortfall(rules: Rules, choices: Sequence[Choice]) -> str:
    """Say so if the suggestions ran out before the length that was asked for."""
    seconds = sum(choice.track.length for choice in choices)
    if len(choices) == rules.count or seconds >= rules.seconds - SLACK_SECONDS:
        return ""
    lasting = f", of {counted(round(seconds / 60), 'minute')} in all," * (rules.seconds < inf)
    return f"Only {counted(len(choices), 'more track')}{lasting} could be found."


def why_nothing(db: Database, request: Request, holder: Holder | None = None) -> str:
    """Say why a request got no suggestions."""
    if request.candidates == set():
        return "no track matches the filter; widen it"
    plain = request._replace(rules=Rules(1, 0), explain=False)
    if suggest(db, plain, holder).choices:
        if suggest(db, plain._replace(rules=replace(request.rules, seconds=inf)), holder).choices:
            return "no track that belongs here is short enough for the time that is left"
        return "the filters for albums, versions, speech and length leave none; try a variety of 0"
    if not METHODS[request.method].combines:
        return f"the {request.method} method finds no track that shares anything with the seeds"
    return none_left(db, request, "track")


def none_left(db: Database, request: Request, thing: str) -> str:
    cure = "narrow soundalike.exclude" if db.settings.exclude else "analyse more music"
    cure = cure if request.candidates is None else "widen the filter"
    return f"there is no other analysed {thing} to suggest; {cure}"


def _explained(scene: Scene, tracks: list[Track]) -> dict[int, Why]:
    seed_at = {seed.row: seed.id for seed in scene.seeds}
    found = explain(scene.method, scene.collection, scene.query, [track.row for track in tracks])
    return {
        track.id: Why(seed_at[seed_row], reasons)
        for track, (seed_row, reasons) in zip(tracks, found, strict=True)
    }


def _why_unusable(unusable: Sequence[File]) -> str:
    if any(file.state is State.NEW for file in unusable):
        return f"the seeds are not analysed yet: {RUN_ANALYZE}"
    return f"cannot analyse {files.describe_problem(unusable[0])}"
