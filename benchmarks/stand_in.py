"""A Subsonic server that keeps its songs in memory, and makes their paths up as Navidrome does."""

import json
import multiprocessing
import socket
from collections.abc import Generator, Iterable
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from uuid import uuid4

import waitress
from beets.library import Item
from flask import Flask, request

from beetsplug.soundalike.track import Track

Json = dict[str, Any]


def song_of(number: int, tags: Item | Track, path: Path) -> Json:
    artist, album = tags.artist or "[Unknown Artist]", tags.album or "[Unknown Album]"
    title, track = tags.title or path.stem, tags.track if isinstance(tags, Item) else tags.number
    return {
        "id": f"song{number}",
        "isDir": False,
        "title": title,
        "artist": artist,
        "album": album,
        "track": track,
        "duration": int(tags.length),
        "size": path.stat().st_size,
        "path": f"{artist}/{album}/{title}{path.suffix}",
        "albumId": f"album {album}",
        "artistId": f"artist {artist}",
        "playCount": number % 3,
    }


@contextmanager
def standing_in(songs: list[Json], lists: Iterable[list[str]] = ()) -> Generator[Json]:
    """Yield the `subsonic` settings for it. `lists` are playlists, as song ids."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        process = multiprocessing.Process(target=_serve, args=(listener, songs, list(lists)))
        process.start()
        try:
            url = f"http://127.0.0.1:{listener.getsockname()[1]}"
            yield {"url": url, "user": "me", "password": "secret"}
        finally:
            process.terminate()


def _serve(listener: socket.socket, songs: list[Json], lists: list[list[str]]) -> None:
    app, by_id = Flask(__name__), {song["id"]: song for song in songs}
    playlists = {str(i): {"id": str(i), "name": str(i), "ids": ids} for i, ids in enumerate(lists)}

    def content(method: str, form: Any) -> Json:
        match method:
            case "search3":
                first = int(form["songOffset"])
                return {"searchResult3": {"song": songs[first : first + int(form["songCount"])]}}
            case "getSong":
                return {"song": by_id[form["id"]]}
            case "getPlaylists":
                return {"playlists": {"playlist": list(playlists.values())}}
            case "getPlaylist":
                one = playlists[form["id"]]
                return {"playlist": one | {"entry": [by_id[i] for i in one["ids"]]}}
            case "createPlaylist":
                playlists[key] = {"id": (key := uuid4().hex), "name": form["name"], "ids": []}
            case "updatePlaylist":
                one = playlists[form["playlistId"]]
                kept = one["ids"][len(form.getlist("songIndexToRemove")) :]
                one |= {"name": form["name"], "comment": form["comment"]}
                one["ids"] = kept + form.getlist("songIdToAdd")
            case "deletePlaylist":
                del playlists[form["id"]]
        return {}

    @app.post("/rest/<method>.view")
    def answer(method: str) -> str:
        return json.dumps({"subsonic-response": {"status": "ok", **content(method, request.form)}})

    waitress.serve(app, sockets=[listener], threads=8, _quiet=True)
