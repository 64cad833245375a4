"""Eight clients edit one playlist, search and listen while `beet import` writes and analyses."""

import argparse
import random
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any
from urllib.error import HTTPError

from sandbox import beet, call, library_of, print_table, server

CLIENTS = 8


class Client:
    """Adds and removes tracks of its own, so that it knows what the playlist must hold."""

    def __init__(self, url: str, tracks: list[dict[str, Any]]) -> None:
        self.url, self.tracks = url, tracks
        self.keys: dict[int, int] = {}
        self.times: list[float] = []
        self.errors: list[str] = []
        self.edits = 0

    def run(self, deadline: float) -> None:
        rng = random.Random(self.tracks[0]["id"])
        while time.monotonic() < deadline:
            track = rng.choice(self.tracks)
            self._toggle(track["id"])
            self._call("tracks", q=track["title"][: rng.randint(1, 8)].strip("-^:"))
            self._call("suggestions", {"playlist": 1})
            self._call(rng.choice(["status", "albums", "playlists", f"tracks/{track['id']}/audio"]))

    def _toggle(self, track: int) -> None:
        if track in self.keys:
            self._call("playlists/1/edits", {"action": "remove", "keys": [self.keys.pop(track)]})
        elif answer := self._call("playlists/1/edits", {"action": "add", "ids": [track]}):
            (self.keys[track],) = answer["undo"]["keys"]
        self.edits += 1

    def _call(self, route: str, body: object = None, **parameters: object) -> Any:
        start = time.perf_counter()
        try:
            return call(self.url, route, body, **parameters)
        except OSError as error:
            reason = error.read().decode() if isinstance(error, HTTPError) else error
            self.errors.append(f"{route}: {reason}")
            return None
        finally:
            self.times.append(time.perf_counter() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("music", type=Path, help="a folder of albums")
    parser.add_argument("--seconds", type=float, default=60)
    options = parser.parse_args()
    albums = sorted(path for path in options.music.iterdir() if path.is_dir())
    with library_of(albums[::2]), server() as url:
        _run(url, albums[1::2], time.monotonic() + options.seconds)


def _run(url: str, albums: list[Path], deadline: float) -> None:
    tracks = call(url, "tracks", limit=500)["tracks"]
    call(url, "playlists", {})
    clients = [Client(url, tracks[i::CLIENTS]) for i in range(CLIENTS)]
    imports = 0
    with ThreadPoolExecutor(CLIENTS) as pool:
        running = [pool.submit(client.run, deadline) for client in clients]
        while time.monotonic() < deadline:  # Later rounds import the same albums again.
            beet("import", str(albums[imports % len(albums)]))
            imports += 1
        for future in running:
            future.result()
    stored = {(e["track"]["id"], e["key"]) for e in call(url, "playlists/1")["entries"]}
    lost = stored ^ {pair for client in clients for pair in client.keys.items()}
    times = [seconds for client in clients for seconds in client.times]
    errors = [error for client in clients for error in client.errors]
    counts = len(times), sum(client.edits for client in clients), imports, len(errors), len(lost)
    print_table(
        ["Requests", "Edits", "Imports", "Errors", "Lost edits", "Slowest request"],
        [[*(f"{count:,}" for count in counts), f"{max(times):.1f} s"]],
    )
    sys.exit("\n".join(errors[:20]) or bool(lost))


if __name__ == "__main__":
    main()
