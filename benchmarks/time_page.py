"""How quickly the page and its API answer in a large library."""

import random
import shutil
import time
from collections import defaultdict
from collections.abc import Generator
from contextlib import contextmanager
from typing import Any

import numpy as np
from playwright.sync_api import sync_playwright
from sandbox import call, print_table, server

SEARCHES = 30
EDITS = 150
PAUSED_EDITS = 50
MEAN_PAUSE = 4  # At 100,000 tracks. The server waits for less in a smaller library.
VISITS = 10
REPEATS = 5
USABLE = """() => ["#library .card", "#suggested [data-track]"]
  .every((s) => document.querySelector(s))"""
# Zooms in and out, a notch a frame, and returns each frame's time.
ZOOM = """async () => {
  const canvas = document.querySelector("#map-canvas"), box = canvas.getBoundingClientRect();
  const at = {clientX: box.x + box.width / 2, clientY: box.y + box.height / 2, cancelable: true};
  const times = [];
  for (let i = 0; i < 120; i++) {
    const start = performance.now();
    canvas.dispatchEvent(new WheelEvent("wheel", {...at, deltaY: i < 60 ? -20 : 20}));
    await new Promise(requestAnimationFrame);
    times.push(performance.now() - start);
  }
  return times;
}"""

timings: dict[str, list[float]] = defaultdict(list)


@contextmanager
def timed(name: str) -> Generator[None]:
    start = time.perf_counter()
    yield
    timings[name].append(1000 * (time.perf_counter() - start))


def measure(rng: random.Random) -> None:
    timings.clear()
    start = time.perf_counter()
    with server() as url:
        call(url, "albums")
        timings["From the command to the first albums"].append(1000 * (time.perf_counter() - start))
        count = call(url, "status")["tracks"]
        call(url, "suggestions", {"seeds": [1]})
        _search(url, [call(url, f"tracks/{rng.randint(1, count)}") for _ in range(SEARCHES)])
        _edit(url, rng, count, "Suggestions after an edit", [0] * EDITS)
        pauses = [rng.expovariate(100_000 / count / MEAN_PAUSE) for _ in range(PAUSED_EDITS)]
        _edit(url, rng, count, "Suggestions, with pauses in which it learns", pauses)
        _other_routes(url, rng, count)
        with timed("The first map"):
            while call(url, "map")["state"] == "running":
                time.sleep(0.1)
        _visit(url)
    rows = [
        [name, str(len(times)), *(f"{x:,.0f} ms" for x in np.percentile(times, [50, 95, 100]))]
        for name, times in timings.items()
    ]
    print_table(["Work", "Count", "Median", "95th percentile", "Slowest"], rows)


def _search(url: str, tracks: list[dict[str, Any]]) -> None:
    """Each keystroke asks for tracks, albums and artists, as the page does."""
    for track in tracks:
        artist, word = track["artist"].split()[0], track["title"].split()[0]
        typed = {
            "Search, plain words": f"{artist} {track['title']}",
            "Search, with fields": f"artist:{artist} ^title:{word} year:{track['year']}..",
        }
        for name, text in typed.items():
            for end in range(1, len(text) + 1):
                if not text[:end].endswith("."):  # Half a range is refused.
                    with timed(name):
                        for kind in "tracks", "albums", "artists":
                            call(url, kind, q=text[:end], limit=100)


def _edit(url: str, rng: random.Random, count: int, name: str, pauses: list[float]) -> None:
    """Grow a playlist, mostly from its suggestions, and dismiss some of them."""
    playlist = call(url, "playlists", {})["id"]
    edit = {"action": "add", "ids": [rng.randint(1, count)]}
    for pause in pauses:
        time.sleep(pause)
        with timed("An edit"):
            call(url, f"playlists/{playlist}/edits", edit)
        with timed(name):
            found = call(url, "suggestions", {"playlist": playlist, "count": 20})["suggestions"]
        track = rng.choice(found)["track"]["id"] if rng.random() < 0.8 else rng.randint(1, count)
        edit = {"action": "add" if rng.random() < 0.85 else "dismiss", "ids": [track]}


def _other_routes(url: str, rng: random.Random, count: int) -> None:
    for _ in range(REPEATS):
        track = call(url, f"tracks/{rng.randint(1, count)}")
        ids = {
            size: rng.sample(range(1, count + 1), min(size, count // 2)) for size in (1, 20, 2000)
        }
        playlist = f"playlists/{call(url, 'playlists', {'ids': ids[20]})['id']}"
        long_playlist = f"playlists/{call(url, 'playlists', {'ids': ids[2000]})['id']}"
        file = rng.choice(call(url, "files")["files"])["id"]
        for name, route, body, parameters in [
            *(
                (f"Suggestions, {len(x):,} seeds", "suggestions", {"seeds": x}, {})
                for x in ids.values()
            ),
            (
                "Suggestions, filtered",
                "suggestions",
                {"seeds": ids[20], "filter": "year:1990.."},
                {},
            ),
            (
                "An edit of a long playlist",
                f"{long_playlist}/edits",
                {"action": "move", "key": 1},
                {},
            ),
            ("`complete`", f"{playlist}/complete", {"tracks": 40}, {}),
            ("`bridge`", f"{playlist}/bridge", {"key": 1}, {}),
            *((f"`{x}`", f"{playlist}/{x}", {}, {}) for x in ("flow", "save")),
            *((f"`{x}`", f"{playlist}/{x}", None, {}) for x in ("outliers", "m3u8")),
            ("`open`", f"files/{file}/open", {}, {}),
            ("`albums/similar`", "albums/similar", None, {"album": track["album_id"]}),
            ("`artists/similar`", "artists/similar", None, {"artist": track["artist"]}),
            *((f"`{x}`", f"tracks/{track['id']}/{x}", None, {}) for x in ("cover", "audio")),
            *(
                (f"`{x}`", x, None, {})
                for x in ("status", "playlists", "files", "problems", "taste")
            ),
        ]:
            with timed(name):
                call(url, route, body, **parameters)


def _visit(url: str) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for _ in range(VISITS):
            page = browser.new_page(viewport={"width": 1440, "height": 900})  # With an empty cache.
            with timed("The page, until its albums and suggestions show"):
                page.goto(url, wait_until="commit")
                page.wait_for_function(USABLE)
            page.close()
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.goto(f"{url}#/map")
        page.wait_for_selector("#map-legend button")
        timings["A frame of the map, zooming"] = page.evaluate(ZOOM)
