"""Suggestions, and filling a playlist with them."""

from dataclasses import replace
from math import inf
from typing import Annotated

from flask import Blueprint
from msgspec import Meta, field

from ...errors import SoundalikeError
from ...library import listings
from ...library.saved import changes
from ...library.saved.completing import request_for
from ...library.saved.finding import Opened
from ...library.suggestions import Answer, Request, shortfall, suggest, why_nothing
from ...phrases import counted
from ...playlists.editing import Id, Ids
from ...recommend.methods import METHODS
from ...recommend.rules import Rules
from ..forms import Count, Form, Json, QueryText, body, token, track_json
from ..live import live
from .playlists import change_json, opened

routes = Blueprint("suggestions", __name__)

MOST_AT_ONCE = 2000
Seeds = Annotated[list[Id], Meta(max_length=MOST_AT_ONCE)]


class Steering(Form):
    variety: Annotated[float, Meta(ge=0, le=1)] | None = None
    filter: QueryText = ""
    method: str = "blend"
    shuffle: Id | None = None

    def request(self) -> Request:
        if self.method not in METHODS:
            raise SoundalikeError(f"method must be one of {', '.join(METHODS)}")
        candidates, search = None, live().index.get().search
        if self.filter.strip():
            candidates = set(search.catalogue.ids[search.scores(self.filter) > 0].tolist())
        variety = live().db.settings.variety if self.variety is None else self.variety
        rules = Rules(variety=variety, shuffle_seed=self.shuffle)
        return Request([], rules, candidates=candidates, method=self.method)


class Asking(Steering):
    playlist: Id | None = None
    seeds: Seeds = field(default_factory=list)
    unlike: Seeds = field(default_factory=list)
    heard: Ids = field(default_factory=list)
    count: Count = 10


class Completing(Steering):
    tracks: Annotated[int, Meta(ge=1, lt=2**31)] | None = None
    minutes: Annotated[float, Meta(gt=0)] | None = None


@routes.post("/suggestions")
def suggestions() -> Json:
    wanted, db = body(Asking), live().db
    if wanted.playlist is None and not wanted.seeds:
        raise SoundalikeError("give a playlist or some seeds")
    listings.required(db, wanted.seeds)
    request = wanted.request()._replace(
        seeds=wanted.seeds, unliked=wanted.unlike, heard=wanted.heard, explain=True
    )
    request = request._replace(rules=replace(request.rules, count=wanted.count))
    if wanted.playlist is not None:
        request = request_for(opened(wanted.playlist), request)
    if not request.seeds:
        return {"suggestions": [], "note": "Add a track from your library to get suggestions."}
    answer = suggest(db, request, live().collection)
    whys = answer.explanations
    found = listings.with_ids(db, [*whys, *(why.seed_id for why in whys.values())])
    return {
        "suggestions": [
            {
                "track": track_json(found[track.id]),
                "score": round(score, 6),
                "seed": track_json(found[whys[track.id].seed_id]),
                "reasons": whys[track.id].reasons,
            }
            for track, score, _ in answer.choices
            if track.id in found and whys[track.id].seed_id in found
        ],
        "note": _note(request, answer),
    }


@routes.post("/playlists/<int:playlist_id>/complete")
def complete(playlist_id: int) -> Json:
    wanted, db, playlist = body(Completing), live().db, opened(playlist_id)
    if earlier := changes.repeated(db, playlist, token()):
        return change_json(earlier) | {"note": ""}
    request = request_for(playlist, wanted.request())
    request = request._replace(rules=_to_fill(playlist, wanted, request.rules))
    if not request.seeds:
        raise SoundalikeError("add a track from your library first, for the rest to follow")
    answer = suggest(db, request, live().collection)
    ids, note = [choice.track.id for choice in answer.choices], _note(request, answer)
    if ids:
        note = shortfall(request.rules, answer.choices) or note
    changed = changes.fill(db, playlist_id, live().index.get().finder, ids, token=token())
    return change_json(changed) | {"note": note}


def _to_fill(playlist: Opened, wanted: Completing, rules: Rules) -> Rules:
    contents = playlist.playlist.contents
    if (wanted.tracks is None) == (wanted.minutes is None):
        raise SoundalikeError("give either tracks or minutes")
    count = wanted.tracks - len(contents.entries()) if wanted.tracks else MOST_AT_ONCE
    seconds = 60 * wanted.minutes - contents.seconds() if wanted.minutes else inf
    if min(count, seconds) <= 0:
        raise SoundalikeError("the playlist is that long already: ask for more")
    if count > MOST_AT_ONCE or (wanted.minutes and seconds > 180 * MOST_AT_ONCE):
        raise SoundalikeError(
            f"at most {MOST_AT_ONCE:,} tracks or {3 * MOST_AT_ONCE:,} minutes are added at once"
        )
    return replace(rules, count=count, seconds=seconds)


def _note(request: Request, answer: Answer) -> str:
    if not answer.choices:
        return f"No suggestions: {why_nothing(live().db, request, live().collection)}."
    if answer.unusable:
        return f"Left out {counted(len(answer.unusable), 'track')} with no analysis."
    return ""
