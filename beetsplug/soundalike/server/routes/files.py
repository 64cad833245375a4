"""Playlist files in and out."""

import io
import os
from hashlib import sha256
from pathlib import Path

from flask import Blueprint, Response, request, send_file

from ...errors import NotFoundError
from ...library import playlists
from ...library.saved import exchange
from ...library.sources import Source, looking
from ...phrases import shown
from ...playlists.editing import Name
from ...playlists.naming import file_stem
from ...playlists.reading import LARGEST_MB
from ...playlists.writing import m3u
from ..forms import Form, Json, QueryText, Token, body, parameters, playlist_json, token
from ..live import live
from .playlists import change_json, opened

routes = Blueprint("files", __name__)


class Upload(Form):
    name: QueryText
    token: Token = ""


class Saving(Form):
    copy: bool = False
    overwrite: bool = False
    name: Name | None = None


class Reloading(Form):
    merge: bool = False


def _files() -> dict[str, Source]:
    """A request names a file by one of these keys, and never by its path."""
    found = looking.look(live().db).sources
    return {sha256(s.path).hexdigest()[:16]: s for s in found if s.kind == "file"}


@routes.get("/files")
def listing() -> Json:
    return {
        "files": [
            {
                "id": key,
                "name": shown(os.path.basename(source.path)),
                "folder": shown(os.path.dirname(source.path)),
                "entries": source.entries,
                "unmatched": source.unmatched,
            }
            for key, source in _files().items()
        ]
    }


@routes.post("/files/<key>/open")
def open_file(key: str) -> Json:
    if not (source := _files().get(key)):
        raise NotFoundError("there is no such playlist file: it may have been moved")
    path, finder = Path(os.fsdecode(source.path)), live().index.get().finder
    return playlist_json(opened(exchange.open_file(live().db, path, finder)))


@routes.post("/files")
def import_file() -> Json:
    request.max_content_length = LARGEST_MB * 10**6
    upload, finder = parameters(Upload), live().index.get().finder
    made = exchange.import_file(live().db, upload.name, request.get_data(), finder, upload.token)
    return playlist_json(opened(made))


@routes.get("/playlists/<int:playlist_id>/m3u8")
def download(playlist_id: int) -> Response:
    db, playlist = live().db, opened(playlist_id)
    data = m3u(exchange.entries_of(db, playlist, playlists.configured_style(db, None)))
    name = f"{file_stem(playlist.playlist.name)}.m3u8"
    return send_file(io.BytesIO(data), "audio/x-mpegurl", as_attachment=True, download_name=name)


@routes.post("/playlists/<int:playlist_id>/reload")
def reload(playlist_id: int) -> Json:
    merge, finder = body(Reloading).merge, live().index.get().finder
    return change_json(exchange.reload(live().db, playlist_id, finder, merge=merge, token=token()))


@routes.post("/playlists/<int:playlist_id>/save")
def save(playlist_id: int) -> Json:
    wanted, finder = body(Saving), live().index.get().finder
    saved, path, backup = exchange.save(
        live().db,
        playlist_id,
        finder,
        copy=wanted.copy,
        overwrite=wanted.overwrite,
        name=wanted.name,
    )
    return {
        "playlist": playlist_json(saved),
        "path": shown(path),
        "backup": backup and shown(backup),
    }
