"""Requests as checked structs, and the objects that several routes answer with."""

from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import msgspec
from flask import g, request
from msgspec import Meta, Struct
from werkzeug.exceptions import BadRequest, UnsupportedMediaType

from ..phrases import shown
from ..playlists.edits import Id
from .live import api

if TYPE_CHECKING:
    from ..playlists.contents import Member
    from ..playlists.saved import Playlist
    from ..playlists.saved.editing import Changed
    from ..track import Track

T = TypeVar("T")
Json = dict[str, Any]
QueryText = Annotated[str, Meta(max_length=1000)]
Token = Annotated[str, Meta(max_length=100)]
Count = Annotated[int, Meta(ge=1, le=500)]

SHORTEST_SKIPPED_INTO = 45
LATEST_PREVIEW = 180


class Form(Struct, forbid_unknown_fields=True):
    pass


class Repeatable(Struct):
    token: Token = ""


class Page(Form):
    offset: Id = 0
    limit: Count = 50

    @property
    def part(self) -> slice:
        return slice(self.offset, self.offset + self.limit)


def body(form: type[T]) -> T:
    """No body stands for an empty object."""
    data = request.get_data()
    if data and not request.is_json:
        raise UnsupportedMediaType("send the body as application/json")
    try:
        return msgspec.json.decode(data or b"{}", type=form)
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise BadRequest(f"bad body: {error}") from error


def parameters(form: type[T]) -> T:
    try:
        given = {name: value for name, value in request.args.items() if name != "listener"}
        return msgspec.convert(given, form, strict=False)
    except (msgspec.DecodeError, ValueError) as error:
        raise BadRequest(f"bad parameter: {error}") from error


def token() -> str:
    """Tells a request that is sent again from a new one."""
    return parameters(Repeatable).token


def track_json(track: "Track") -> Json:
    if "liked" not in g:
        g.liked = api().liked()
    # A third of the way in, most songs have left their introduction behind.
    preview = min(track.length / 3, LATEST_PREVIEW) if track.length > SHORTEST_SKIPPED_INTO else 0.0
    return {
        "id": track.id,
        "title": track.shown_title,
        "artist": track.artist,
        "album": track.album,
        "album_id": track.album_id,
        "year": track.year,
        "number": track.number,
        "length": round(track.length, 1),
        "preview": round(preview, 1),
        "analysed": track.analysis_id is not None,
        "missing": not track.is_present(),
        "tempo": track.tempo,
        "key": track.key or None,
        "energy": track.energy,
        "sounds": track.sounds,
        "liked": track.analysis_id in g.liked,
        "mb_trackid": track.recording_id,
        "path": shown(track.path),
    }


def playlist_json(playlist: "Playlist") -> Json:
    found, file_state = playlist.found, api().saved_files.state_of(playlist)

    def entry_json(member: "Member") -> Json:
        return {
            "key": member.key,
            "track": track_json(found[member.key]) if member.key in found else None,
            "label": member.song.label,
            "location": member.song.location or shown(member.song.path),
            "suggested": member.suggested,
            "cause": "" if member.key in found else member.why_unmatched(),
        }

    return {
        "id": playlist.id,
        "name": playlist.name,
        "revision": playlist.revision,
        "length": round(playlist.contents.seconds(), 1),
        "file": playlist.file and shown(playlist.file.name),
        "file_state": file_state,
        "unsaved": playlist.unsaved,
        "entries": list(map(entry_json, playlist.contents.entries())),
        "dismissed": list(map(entry_json, playlist.contents.dismissals())),
    }


def change_json(changed: "Changed") -> Json:
    return {"playlist": playlist_json(changed.playlist), "undo": msgspec.to_builtins(changed.undo)}
