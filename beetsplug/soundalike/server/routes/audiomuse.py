"""The three routes that Navidrome's AudioMuse-AI plugin calls.

Navidrome looks the songs up itself, and shows each user only their own.
"""

from flask import Blueprint, abort, request
from msgspec import Struct

from ...limits import POSITIVE
from ..forms import Json, parameters
from ..guard import is_same
from ..instant import InstantMix, Match
from ..live import api, live

routes = Blueprint("audiomuse", __name__, url_prefix="/audiomuse/api")


class Similar(Struct):
    item_id: str
    n: int = 10


class Path(Struct):
    start_song_id: str
    end_song_id: str
    count: int | None = None
    max_steps: int = 25


class Artists(Struct):
    artist: str
    """An id or a name."""
    n: int = 10


@routes.before_request
def check_token() -> None:
    account, given = api().settings.subsonic, request.authorization
    if not (account and account.token):
        abort(404)
    if not (given and given.token and is_same(given.token, account.token)):
        abort(401, "give soundalike.subsonic.token as a bearer token")


@routes.get("/similar_tracks")
def similar_tracks() -> list[Json]:
    wanted, mix = parameters(Similar), _mix()
    return _tracks(mix.similar(mix.seeds(wanted.item_id, "id"), POSITIVE.check("n", wanted.n)))


@routes.get("/find_path")
def find_path() -> Json:
    wanted, mix = parameters(Path), _mix()
    (start,), (end,) = (mix.seeds(i, "id") for i in (wanted.start_song_id, wanted.end_song_id))
    return {"path": _tracks(mix.path(start, end, wanted.count or wanted.max_steps))}


@routes.get("/similar_artists")
def similar_artists() -> list[Json]:
    wanted, mix = parameters(Artists), _mix()
    found = mix.artists(mix.seeds(wanted.artist, "artist_id", "artist"), wanted.n)
    return [
        {"artist": link.artist, "artist_id": link.artist_id, "component_matches": []}
        for link in found
    ]


def _mix() -> InstantMix:
    return InstantMix(live(), lambda links: [{"item_id": link.id} for link in links])


def _tracks(found: list[Match]) -> list[Json]:
    tracks = {track.id: track for track in api().tracks(one.link.item_id for one in found)}
    return [
        {
            **entry,
            "title": link.title,
            "author": link.artist,
            "album": tracks[link.item_id].album,
            "distance": round(1 - similarity, 3),
        }
        for link, entry, similarity in found
    ]
