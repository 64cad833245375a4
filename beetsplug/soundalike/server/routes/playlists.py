"""Saved playlists, their edits, and filling and arranging them."""

from collections import defaultdict, deque
from itertools import pairwise
from typing import TYPE_CHECKING, Annotated, cast

from flask import Blueprint
from msgspec import Meta, field

from ... import limits
from ...errors import SoundalikeError
from ...phrases import shown
from ...playlists.edits import AnyEdit, Arrange, Id, Ids, Name
from ..forms import Form, Json, Token, body, change_json, playlist_json, token
from ..live import api
from .suggestions import MOST_AT_ONCE, Steering, note_on

if TYPE_CHECKING:
    from ...store.playlists import Summary

routes = Blueprint("playlists", __name__)

MOST_MINUTES = 3 * MOST_AT_ONCE


class NewPlaylist(Form):
    name: Name = ""
    ids: Ids = field(default_factory=list)
    token: Token = ""


class Completing(Steering):
    tracks: Annotated[int, Meta(ge=1, lt=2**31)] | None = None
    minutes: Annotated[float, Meta(gt=0)] | None = None


class Bridging(Steering, kw_only=True):
    key: Id
    count: Annotated[int, Meta(ge=1, le=int(limits.JOURNEY_TRACKS.most) - 2)] = 3


@routes.get("/playlists")
def listing() -> Json:
    saved = api().saved
    return {
        "playlists": list(map(_summary_json, saved.summaries())),
        "deleted": [_summary_json(one) | {"deleted_at": one.deleted_at} for one in saved.deleted()],
    }


@routes.post("/playlists")
def create() -> Json:
    wanted = body(NewPlaylist)
    return playlist_json(api().saved.create(wanted.name, wanted.ids, wanted.token))


@routes.get("/playlists/<int:playlist_id>")
def show(playlist_id: int) -> Json:
    return playlist_json(api().saved.open(playlist_id))


@routes.post("/playlists/<int:playlist_id>/edits")
def edit(playlist_id: int) -> Json:
    return change_json(api().saved.edit(playlist_id, body(cast(type[AnyEdit], AnyEdit)), token()))


@routes.delete("/playlists/<int:playlist_id>")
def delete(playlist_id: int) -> tuple[str, int]:
    api().saved.delete(playlist_id)
    return "", 204


@routes.post("/playlists/<int:playlist_id>/restore")
def restore(playlist_id: int) -> Json:
    return playlist_json(api().saved.restore(playlist_id))


@routes.post("/playlists/<int:playlist_id>/complete")
def complete(playlist_id: int) -> Json:
    wanted, saved = body(Completing), api().saved
    if earlier := saved.repeated(playlist := saved.open(playlist_id), token()):
        return change_json(earlier) | {"note": ""}
    if (wanted.tracks is None) == (wanted.minutes is None):
        raise SoundalikeError("give either tracks or minutes")
    count = wanted.tracks - len(playlist.contents.entries()) if wanted.tracks else MOST_AT_ONCE
    minutes = wanted.minutes - playlist.contents.seconds() / 60 if wanted.minutes else 1
    if min(count, minutes) <= 0:
        raise SoundalikeError("the playlist is that long already: ask for more")
    if count > MOST_AT_ONCE or minutes > MOST_MINUTES:
        raise SoundalikeError(
            f"at most {MOST_AT_ONCE:,} tracks or {MOST_MINUTES:,} minutes are added at once"
        )
    if not (given := api().saved_tracklist(playlist)):
        raise SoundalikeError("add a track from your library first, for the rest to follow")
    found = api().complete(given, count, minutes=wanted.minutes, **wanted.options(explain=False))
    changed = saved.fill(playlist_id, api().ids(found), token=token())
    return change_json(changed) | {"note": found.shortfall or note_on(found)}


@routes.post("/playlists/<int:playlist_id>/bridge")
def bridge(playlist_id: int) -> Json:
    wanted, saved = body(Bridging), api().saved
    if earlier := saved.repeated(playlist := saved.open(playlist_id), token()):
        return change_json(earlier)
    neighbours = {a.key: [a, b] for a, b in pairwise(playlist.contents.entries())}
    if len(ends := playlist.ids(neighbours.get(wanted.key, []))) < 2:
        raise SoundalikeError("a bridge needs a track from your library on each side")
    heard = [track.id for track in playlist.found.values()]
    found = api().journey(
        ends[0],
        ends[1],
        wanted.count + 2,
        within=wanted.within(),
        heard=heard,
        variety=wanted.variety,
    )
    before = neighbours[wanted.key][1].key
    return change_json(saved.fill(playlist_id, api().ids(found)[1:-1], before, token()))


@routes.post("/playlists/<int:playlist_id>/flow")
def flow(playlist_id: int) -> Json:
    playlist = api().saved.open(playlist_id)
    keys: dict[int | None, deque[int]] = defaultdict(deque)
    for member in playlist.contents.entries():
        track = playlist.found.get(member.key)
        keys[track.id if track else None].append(member.key)
    ordered = api().order(api().saved_tracklist(playlist))
    order = Arrange([keys[slot.id].popleft() for slot in ordered.slots])
    return change_json(api().saved.edit(playlist_id, order, token()))


@routes.get("/playlists/<int:playlist_id>/outliers")
def outliers(playlist_id: int) -> Json:
    playlist = api().saved.open(playlist_id)
    entries = playlist.contents.entries()
    keys = {playlist.found[m.key].id: m.key for m in entries if m.key in playlist.found}
    return {"keys": [keys[one.id] for one in api().outliers(api().saved_tracklist(playlist))]}


def _summary_json(summary: "Summary") -> Json:
    return {
        "id": summary.id,
        "name": summary.name,
        "revision": summary.revision,
        "tracks": summary.tracks,
        "length": round(summary.length, 1),
        "file": summary.file and shown(summary.file.name),
    }
