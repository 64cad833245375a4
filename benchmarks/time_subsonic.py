"""`sync` and the instant mix in a large library, against a stand-in server."""

import json
import random
import statistics
import time
from pathlib import Path
from urllib.parse import urlencode

from sandbox import DIRECT, beet, library_in, print_table, server, tracks_of
from stand_in import song_of, standing_in

from beetsplug.soundalike import Soundalike

PLAYLISTS = 200
QUERIES = 30


def measure(soundalike: Soundalike, rng: random.Random) -> None:
    home, music = soundalike.lib.path.parent, soundalike.lib.directory.decode()
    songs = [song_of(track.id, track, Path(track.path)) for track in tracks_of(soundalike)]
    ids = [song["id"] for song in songs]
    with standing_in(songs, (rng.sample(ids, 30) for _ in range(PLAYLISTS))) as account:
        library_in(home, music, playlists=str(home / "playlists"), subsonic=account)
        rows = [
            [name, f"{beet('soundalike', 'sync').seconds:.1f} s", ""]
            for name in ("The first `sync`", "`sync` with no changes")
        ]
        ids = [link.id for link in soundalike.songs.having("id", ids)]
        print(f"{len(ids):,} of {len(songs):,} songs are matched.\n")
        with server() as url:
            for method, names in (
                ("getSimilarSongs", ["id"]),
                ("getSonicSimilarTracks", ["id"]),
                ("findSonicPath", ["startSongId", "endSongId"]),
            ):
                times = [
                    _milliseconds(url, method, {name: rng.choice(ids) for name in names})
                    for _ in range(QUERIES + 1)
                ][1:]
                cells = (f"{of(times):.0f} ms" for of in (statistics.median, max))
                rows.append([f"`{method}`", *cells])
    print_table(["Work", "Median", "Slowest"], rows)


def _milliseconds(url: str, method: str, parameters: dict[str, str]) -> float:
    query, start = urlencode({"u": "me", "f": "json", **parameters}), time.perf_counter()
    with DIRECT.open(f"{url}rest/{method}?{query}") as response:
        answer = json.load(response)["subsonic-response"]
    assert answer["status"] == "ok", answer
    return 1000 * (time.perf_counter() - start)
