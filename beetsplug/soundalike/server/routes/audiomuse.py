"""The three routes that Navidrome's AudioMuse-AI plugin calls.

Navidrome looks the songs up itself, and shows each user only their own.
"""

from itertools import cycle
from typing import TYPE_CHECKING, Annotated

from flask import Blueprint, abort, request
from msgspec import Meta, Struct

from ..forms import Json, parameters
from ..guard import is_same
from ..instant import InstantMix, Match
from ..live import api, live

if TYPE_CHECKING:
    from ...store.songs import Link

Count = Annotated[int, Meta(ge=1)]

routes = Blueprint("audiomuse", __name__, url_prefix="/audiomuse/api")


class Similar(Struct):
    item_id: str
    n: Count = 10


class Path(Struct):
    start_song_id: str
    end_song_id: str
    count: int | None = None
    max_steps: int = 25


class Artists(Struct):
    artist: str
    """An id or a name."""
    n: Count = 10


@routes.before_request
def check_token() -> None:
    account, given = live().soundalike.settings.subsonic, request.authorization
    if not (account and account.token):
        abort(404)
    if not (given and given.token and is_same(given.token, account.token)):
        abort(401, "give soundalike.subsonic.token as a bearer token")


@routes.get("/similar_tracks")
def similar_tracks() -> list[Json]:
    wanted, mix = parameters(Similar), _mix()
    return _tracks(mix.similar(mix.seeds(wanted.item_id, "id"), wanted.n))


@routes.get("/find_path")
def find_path() -> Json:
    wanted, mix = parameters(Path), _mix()
    (start,), (end,) = (mix.seeds(i, "id") for i in (wanted.start_song_id, wanted.end_song_id))
    return {"path": _tracks(mix.path(start, end, wanted.count or wanted.max_steps))}


@routes.get("/similar_artists")
def similar_artists() -> list[Json]:
    """The plugin makes an artist's mix from the representative songs alone."""
    wanted, mix = parameters(Artists), _mix()
    seeds = mix.seeds(wanted.artist, "artist_id", "artist")
    return [
        {
            "artist": links[0].artist,
            "artist_id": links[0].artist_id,
            "component_matches": [
                {
                    "artist1_representative_songs": _songs([seed.link]),
                    "artist2_representative_songs": _songs(links),
                }
            ],
        }
        for links, seed in zip(mix.artists(seeds, wanted.n), cycle(seeds))
    ]


def _songs(links: "list[Link]") -> list[Json]:
    return [{"item_id": link.id, "title": link.title} for link in links]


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
