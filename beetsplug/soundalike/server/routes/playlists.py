"""Saved playlists and their edits."""

from typing import cast

import msgspec
from flask import Blueprint

from ...library.saved import changes, store
from ...library.saved.changes import Changed
from ...library.saved.finding import Opened, open_playlist
from ...phrases import shown
from ...playlists.editing import AnyEdit, Ids, Name
from ..forms import Form, Json, body, playlist_json
from ..live import live

routes = Blueprint("playlists", __name__)


class NewPlaylist(Form):
    name: Name = ""
    ids: Ids = msgspec.field(default_factory=list)


def opened(playlist_id: int) -> Opened:
    return open_playlist(live().db, playlist_id, live().index.get().finder)


def change_json(changed: Changed) -> Json:
    return {"playlist": playlist_json(changed.opened), "undo": msgspec.to_builtins(changed.undo)}


@routes.get("/playlists")
def listing() -> Json:
    return {
        "playlists": [
            {
                "id": one.id,
                "name": one.name,
                "revision": one.revision,
                "tracks": one.tracks,
                "length": round(one.length, 1),
                "file": one.file and shown(one.file.name),
            }
            for one in store.summaries(live().db)
        ]
    }


@routes.post("/playlists")
def create() -> Json:
    wanted = body(NewPlaylist)
    return playlist_json(
        changes.create(live().db, wanted.name, wanted.ids, live().index.get().finder)
    )


@routes.get("/playlists/<int:playlist_id>")
def show(playlist_id: int) -> Json:
    return playlist_json(opened(playlist_id))


@routes.post("/playlists/<int:playlist_id>/edits")
def edit(playlist_id: int) -> Json:
    wanted = body(cast(type[AnyEdit], AnyEdit))
    return change_json(changes.edit(live().db, playlist_id, live().index.get().finder, wanted))


@routes.delete("/playlists/<int:playlist_id>")
def delete(playlist_id: int) -> tuple[str, int]:
    store.delete(live().db, playlist_id)
    return "", 204


@routes.post("/playlists/<int:playlist_id>/restore")
def restore(playlist_id: int) -> Json:
    store.restore(live().db, playlist_id)
    return playlist_json(opened(playlist_id))
