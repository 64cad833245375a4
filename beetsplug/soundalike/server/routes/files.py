"""Playlist files in and out."""

import io
import os
from hashlib import sha256
from pathlib import Path

from flask import Blueprint, Response, request, send_file

from ...errors import NotFoundError
from ...limits import LARGEST_PLAYLIST_MB
from ...phrases import shown
from ...playlists.edits import Name
from ..forms import (
    Form,
    Json,
    QueryText,
    Token,
    body,
    change_json,
    parameters,
    playlist_json,
    token,
)
from ..live import api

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


@routes.get("/files")
def listing() -> Json:
    return {
        "files": [
            {
                "id": _key_of(source.name),
                "name": shown(os.path.basename(source.name)),
                "folder": shown(os.path.dirname(source.name)),
                "entries": source.entries,
                "unmatched": source.unmatched,
            }
            for source in api().playlist_files()
        ]
    }


@routes.post("/files/<key>/open")
def open_file(key: str) -> Json:
    for source in api().playlist_files():
        if _key_of(source.name) == key:
            return playlist_json(api().saved_files.open(Path(os.fsdecode(source.name))))
    raise NotFoundError("there is no such playlist file: it may have been moved")


@routes.post("/files")
def import_file() -> Json:
    request.max_content_length = LARGEST_PLAYLIST_MB * 10**6
    upload = parameters(Upload)
    return playlist_json(api().saved_files.upload(upload.name, request.get_data(), upload.token))


@routes.get("/playlists/<int:playlist_id>/m3u8")
def download(playlist_id: int) -> Response:
    name, data = api().saved_files.download(playlist_id)
    return send_file(io.BytesIO(data), "audio/x-mpegurl", as_attachment=True, download_name=name)


@routes.post("/playlists/<int:playlist_id>/reload")
def reload(playlist_id: int) -> Json:
    merge = body(Reloading).merge
    return change_json(api().saved_files.reload(playlist_id, merge=merge, token=token()))


@routes.post("/playlists/<int:playlist_id>/save")
def save(playlist_id: int) -> Json:
    wanted = body(Saving)
    playlist, path, backup = api().saved_files.save(
        playlist_id, copy=wanted.copy, overwrite=wanted.overwrite, name=wanted.name
    )
    return {
        "playlist": playlist_json(playlist),
        "path": shown(path),
        "backup": backup and shown(backup),
    }


def _key_of(path: bytes) -> str:
    """A request names a file by this, and never by its path."""
    return sha256(path).hexdigest()[:16]
