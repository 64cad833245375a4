"""Saved playlists and their edits."""

from typing import cast

import msgspec
from flask import Blueprint

from ...library.saved import changes, store
from ...library.saved.changes import Changed
from ...library.saved.finding import Opened, open_playlist
from ...phrases import shown
from ...playlists.editing import AnyEdit, Ids, Name
from ..forms import Form, Json, Token, body, playlist_json, token
from ..live import live

routes = Blueprint("playlists", __name__)


class NewPlaylist(Form):
    name: Name = ""
    ids: Ids = msgspec.field(default_factory=list)
    token: Token = ""


def opened(playlist_id: int) -> Opened:
    return open_playlist(live().db, playlist_id, live().index.get().finder)


def change_json(changed: Changed) -> Json:
    return {"playlist": playlist_json(changed.opened), "undo": msgspec.to_builtins(changed.undo)}


def _summary_json(summary: store.Summary) -> Json:
    return {
        "id": summary.id,
        "name": summary.name,
        "revision": summary.revision,
        "tracks": summary.tracks,
        "length": round(summary.length, 1),
        "file": summary.file and shown(summary.file.name),
    }


@routes.get("/playlists")
def listing() -> Json:
    db = live().db
    return {
        "playlists": list(map(_summary_json, store.summaries(db))),
        "deleted": [
            _summary_json(one) | {"deleted_at": one.deleted_at} for one in store.deleted(db)
        ],
    }


@routes.post("/playlists")
def create() -> Json:
    wanted = body(NewPlaylist)
    return playlist_json(opened(changes.create(live().db, wanted.name, wanted.ids, wanted.token)))


@routes.get("/playlists/<int:playlist_id>")
def show(playlist_id: int) -> Json:
    return playlist_json(opened(playlist_id))


@routes.post("/playlists/<int:playlist_id>/edits")
def edit(playlist_id: int) -> Json:
    wanted, finder = body(cast(type[AnyEdit], AnyEdit)), live().index.get().finder
    return change_json(changes.edit(live().db, playlist_id, finder, wanted, token()))


@routes.delete("/playlists/<int:playlist_id>")
def delete(playlist_id: int) -> tuple[str, int]:
    store.delete(live().db, playlist_id)
    return "", 204


@routes.post("/playlists/<int:playlist_id>/restore")
def restore(playlist_id: int) -> Json:
    store.restore(live().db, playlist_id)
    return playlist_json(opened(playlist_id))
