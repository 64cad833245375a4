"""Make a playlist play well: bridges, flow order, and what does not fit."""

from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Annotated

from flask import Blueprint
from msgspec import Meta

from ...errors import SoundalikeError
from ...library import picking
from ...library.saved import changes
from ...library.saved.completing import request_for
from ...library.suggestions import Request, suggest
from ...playlists.editing import Arrange, Id
from ...recommend import journeys, outliers
from ...recommend.rules import Rules
from ..forms import Json, body, token
from ..live import live
from .playlists import change_json, opened
from .suggestions import Steering

routes = Blueprint("arranging", __name__)


class Bridging(Steering, kw_only=True):
    key: Id
    count: Annotated[int, Meta(ge=1, le=journeys.MOST_TRACKS - 2)] = 3


@routes.post("/playlists/<int:playlist_id>/bridge")
def bridge(playlist_id: int) -> Json:
    wanted, state, playlist = body(Bridging), live(), opened(playlist_id)
    if earlier := changes.repeated(state.db, playlist, token()):
        return change_json(earlier)
    neighbours = {a.key: [a, b] for a, b in pairwise(playlist.playlist.contents.entries())}
    if len(ends := playlist.ids(neighbours.get(wanted.key, []))) < 2:
        raise SoundalikeError("a bridge needs a track from your library on each side")
    request = request_for(playlist, wanted.request()._replace(seeds=ends))
    request = request._replace(rules=replace(request.rules, count=wanted.count + 2))
    answer = suggest(
        state.db, request, state.collection, partial(picking.journey, ends[:1], ends[1:])
    )
    ids = [choice.track.id for choice in answer.choices[1:-1]]
    before, finder = neighbours[wanted.key][1].key, state.index.get().finder
    return change_json(changes.fill(state.db, playlist_id, finder, ids, before, token()))


@routes.post("/playlists/<int:playlist_id>/flow")
def flow(playlist_id: int) -> Json:
    state, playlist = live(), opened(playlist_id)
    keys = [member.key for member in playlist.playlist.contents.entries()]
    ids = [playlist.found[key].id if key in playlist.found else None for key in keys]
    order = Arrange([keys[place] for place in picking.in_flow(state.collection.get(), ids)])
    finder = state.index.get().finder
    return change_json(changes.edit(state.db, playlist_id, finder, order, token()))


@routes.get("/playlists/<int:playlist_id>/outliers")
def worst_fits(playlist_id: int) -> Json:
    playlist = opened(playlist_id)
    entries = playlist.playlist.contents.entries()
    keys = {playlist.found[m.key].id: m.key for m in entries if m.key in playlist.found}
    outliers.check_size(len(keys))
    request = request_for(playlist, Request(list(keys), Rules(outliers.usual_count(len(keys)))))
    answer = suggest(live().db, request, live().collection, picking.worst_fits)
    return {"keys": [keys[choice.track.id] for choice in answer.choices]}
