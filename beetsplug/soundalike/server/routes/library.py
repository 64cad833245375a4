"""Browsing and search."""

from collections.abc import Callable, Sequence
from typing import Any

from flask import Blueprint

from ...api import Suggestions
from ...errors import SoundalikeError
from ...phrases import shown
from ...playlists.edits import Id
from ..forms import Count, Form, Json, Page, QueryText, parameters, track_json
from ..live import api

routes = Blueprint("library", __name__)


class Browse(Page):
    q: QueryText = ""
    album: Id | None = None
    artist: QueryText | None = None


class Similar(Browse):
    count: Count = 10


class Within(Form):
    q: QueryText = ""


@routes.get("/tracks")
def tracks() -> Json:
    wanted = parameters(Browse)
    total, found = api().browser.tracks(wanted.q, wanted.album, wanted.artist, wanted.part)
    return {"total": total, "tracks": list(map(track_json, found))}


@routes.get("/tracks/<int:track_id>")
def track(track_id: int) -> Json:
    return track_json(api().tracks([track_id])[0])


@routes.get("/albums")
def albums() -> Json:
    wanted = parameters(Browse)
    return _listed(
        "albums", *api().browser.albums(wanted.q, wanted.album, wanted.artist, wanted.part)
    )


@routes.get("/artists")
def artists() -> Json:
    wanted = parameters(Browse)
    return _listed(
        "artists", *api().browser.artists(wanted.q, wanted.album, wanted.artist, wanted.part)
    )


@routes.get("/albums/similar")
def similar_albums() -> Json:
    found, part = _similar(api().similar_albums)
    return _listed("albums", *api().browser.albums_of([one.id for one in found], part))


@routes.get("/artists/similar")
def similar_artists() -> Json:
    found, part = _similar(api().similar_artists)
    return _listed(
        "artists", *api().browser.artists_named([one.track.artist for one in found], part)
    )


@routes.get("/duplicates")
def duplicates() -> Json:
    query = parameters(Within).q
    found = api().duplicates(api().browser.ids(query) if query else None)
    ids = [item["id"] for group in found.groups for item in group]
    plain = {one.id: track_json(one) for one in api().tracks(ids)}
    properties = "format", "bitrate", "samplerate", "bitdepth", "channels"
    return {
        "groups": [
            [plain[item["id"]] | {name: item[name] for name in properties} for item in group]
            for group in found.groups
        ],
        "unanalysed": found.unanalysed,
        "left_out": [
            {"id": file.item_id, "path": shown(file.path), "problem": file.problem}
            for file in found.left_out
        ],
    }


def _similar(find: Callable[..., Suggestions]) -> tuple[Suggestions, slice]:
    wanted, browser = parameters(Similar), api().browser
    if not (wanted.q or wanted.artist or wanted.album is not None):
        raise SoundalikeError("give an album, an artist or a query")
    ids = browser.ids(wanted.q, wanted.album, wanted.artist)
    if not (seeds := api().analysed_sample(ids)):
        return Suggestions(), wanted.part
    return find(seeds, wanted.count, heard=ids, explain=False), wanted.part


def _listed(name: str, total: int, found: Sequence[Any]) -> Json:
    return {"total": total, name: [one._asdict() for one in found]}
