"""How quickly the page and its API answer in a large library."""

import argparse
import random
import shutil
import time
from collections import defaultdict
from collections.abc import Generator
from contextlib import contextmanager

import numpy as np
import synthetic
from playwright.sync_api import sync_playwright
from sandbox import call, print_table, server

SEARCHES = 30
EDITS = 150
PAUSED_EDITS = 60
LONGEST_PAUSE = 6
VISITS = 10

timings = defaultdict(list)


@contextmanager
def timed(name: str) -> Generator[None]:
    start = time.perf_counter()
    yield
    timings[name].append(1000 * (time.perf_counter() - start))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    synthetic.add_options(parser)
    parser.add_argument("--tracks", type=int, default=100_000)
    options = parser.parse_args()
    real = synthetic.real_analyses(options.folders)
    with synthetic.large_library(
        real, tracks=options.tracks, playlists=options.playlists, seed=options.seed
    ):
        measure(random.Random(options.seed))


def measure(rng: random.Random) -> None:
    start = time.perf_counter()
    with server() as url:
        call(url, "albums")
        timings["From the command to the first albums"].append(1000 * (time.perf_counter() - start))
        count = call(url, "status")["tracks"]
        call(url, "suggestions", {"seeds": [1]})
        _search(url, [call(url, f"tracks/{rng.randint(1, count)}") for _ in range(SEARCHES)])
        _edit(url, rng, count, "Suggestions after an edit", [0] * EDITS)
        pauses = [rng.uniform(0, LONGEST_PAUSE) for _ in range(PAUSED_EDITS)]
        _edit(url, rng, count, "Suggestions, with pauses that let it learn", pauses)
        with timed("The first map"):
            while call(url, "map")["state"] == "running":
                time.sleep(0.1)
        _visit(url)
    rows = [
        [name, str(len(times)), *(f"{x:,.0f} ms" for x in np.percentile(times, [50, 95, 100]))]
        for name, times in timings.items()
    ]
    print_table(["Work", "Count", "Median", "95th percentile", "Slowest"], rows)


def _search(url: str, tracks: list[dict]) -> None:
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
                            call(url, kind, q=text[:end])


def _edit(url: str, rng: random.Random, count: int, name: str, pauses: list[float]) -> None:
    """Grow a playlist, mostly from its suggestions, and dismiss some of them."""
    playlist = call(url, "playlists", {})["id"]
    edit = {"action": "add", "ids": [rng.randint(1, count)]}
    for pause in pauses:
        time.sleep(pause)
        with timed("An edit"):
            call(url, f"playlists/{playlist}/edits", edit)
        with timed(name):
            found = call(url, "suggestions", {"playlist": playlist})["suggestions"]
        track = rng.choice(found)["track"]["id"] if rng.random() < 0.8 else rng.randint(1, count)
        edit = {"action": "add" if rng.random() < 0.85 else "dismiss", "ids": [track]}


def _visit(url: str) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for _ in range(VISITS):
            page = browser.new_page()  # With an empty cache.
            with timed("The page, until its albums and suggestions show"):
                page.goto(url, wait_until="commit")
                page.wait_for_function(
                    "document.querySelector('ALBUM') && document.querySelector('SUGG')"
                )
            page.close()


if __name__ == "__main__":
    main()
