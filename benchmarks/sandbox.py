"""A throwaway beets library over some folders, and what else the benchmarks share."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Generator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlencode
from urllib.request import ProxyHandler, Request, build_opener

import beets
import numpy as np
from beets.library import Library

from beetsplug.soundalike import Soundalike
from beetsplug.soundalike.analysis import weights
from beetsplug.soundalike.evaluation.laboratory import Laboratory
from beetsplug.soundalike.recommend.collection import Collection
from beetsplug.soundalike.recommend.methods import METHODS, Query
from beetsplug.soundalike.recommend.relevance import Relevance
from beetsplug.soundalike.recommend.rules import Rules
from beetsplug.soundalike.recommend.selection import choose
from beetsplug.soundalike.settings import Settings
from beetsplug.soundalike.standalone.folders import audio_in, mirror
from beetsplug.soundalike.store.schema import open_database
from beetsplug.soundalike.track import Track

DIRECT = build_opener(ProxyHandler({}))


@contextmanager
def library_of(
    music: Sequence[Path], *, analysed: bool = True, **settings: object
) -> Generator[Soundalike]:
    music = [folder.resolve() for folder in music]
    with tempfile.TemporaryDirectory() as home:
        soundalike = library_in(Path(home), os.path.commonpath(music), **settings)
        list(mirror(soundalike.lib, *music))
        if analysed:
            soundalike.analyse()
        yield soundalike


def library_in(home: Path, directory: str, **settings: object) -> Soundalike:
    """Set beets up in `home`, and let later commands use that."""
    config = {
        "plugins": ["soundalike"],
        "directory": directory,
        "create_backup_before_migrations": False,
        "import": {"autotag": False, "copy": False, "write": False, "quiet": True},
        "soundalike": settings,
    }
    (home / "config.yaml").write_text(json.dumps(config))
    os.environ["BEETSDIR"] = str(home)
    beets.config.clear()
    beets.config.read()
    return Soundalike(Library(home / "library.db", directory))


def laboratory_of(soundalike: Soundalike, analysis_ids: Sequence[int] | None = None) -> Laboratory:
    return Laboratory(open_database(soundalike.lib, soundalike.settings), analysis_ids)


def tracks_of(soundalike: Soundalike) -> list[Track]:
    return soundalike.tracks(soundalike.ids(""))


@cache
def musicnn_weights() -> bytes:
    if checkpoint := weights.load(Settings.read()):
        return checkpoint
    raise SystemExit("this needs MusiCNN's weights: run `beet soundalike analyze` online")


def files_in(music: Sequence[Path]) -> list[Path]:
    return [path for folder in music for path in audio_in(folder)]


def suggested(
    collection: Collection, tracks: Sequence[Track], query: Query, count: int
) -> list[int]:
    """The rows that `beet completeset` would list, for a collection that is in no library."""
    blend = METHODS["blend"]
    relevance = Relevance(collection, blend, query, blend.scores(collection, query))
    choices = choose(
        relevance.scores,
        collection.model["sound"],
        lambda rows: [tracks[row] for row in rows],
        rows=np.flatnonzero(relevance.is_good(Rules())),
        seeds=[tracks[row] for row in query.seeds],
        handicaps=relevance.handicaps(),
        rules=Rules(count=count),
    )
    return [choice.track.row for choice in choices]


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    """With that of its workers."""
    megabytes: float
    """The peak of its largest process."""


def beet(*arguments: object) -> Cost:
    # A child of this process would start out with this one's peak of memory.
    command = ["time", "-f", "%U %S %M", sys.executable, "-m", "beets", *map(str, arguments)]
    start = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    user, system, kilobytes = map(float, done.stderr.splitlines()[-1].split())
    return Cost(time.perf_counter() - start, user + system, kilobytes / 1000)


@contextmanager
def server() -> Generator[str]:
    """Yield the page's URL."""
    command = [sys.executable, "-m", "beets", "soundalike", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            yield process.stdout.readline().strip()
        finally:
            process.terminate()


def call(url: str, route: str, body: object = None, **parameters: object) -> Any:
    """GET, or POST if there is a body."""
    data = None if body is None else json.dumps(body).encode()
    address = f"{url}api/{route}?{urlencode(parameters)}"
    request = Request(address, data, {"Content-Type": "application/json"})
    with DIRECT.open(request, timeout=60) as response:
        answer = response.read()
    return json.loads(answer) if "json" in response.headers.get("Content-Type", "") else answer


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(row), "|")
    print()
