"""A throwaway beets library over some folders, driven through the real commands."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Generator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlencode
from urllib.request import ProxyHandler, Request, build_opener

import beets
from beets.library import Library

from beetsplug.soundalike.commands import open_database
from beetsplug.soundalike.library import folders
from beetsplug.soundalike.library.database import Database
from beetsplug.soundalike.settings import DEFAULTS

DIRECT = build_opener(ProxyHandler({}))


@contextmanager
def library_of(music: Sequence[Path]) -> Generator[Database]:
    """Yield a library that lists the music, with nothing analysed."""
    music = [folder.resolve() for folder in music]
    with tempfile.TemporaryDirectory() as home:
        db = library_in(Path(home), os.path.commonpath(music))
        list(folders.mirror(db.lib, *music))
        yield db


def library_in(home: Path, directory: str, **settings: object) -> Database:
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
    beets.config["soundalike"].add(DEFAULTS)
    return open_database(Library(home / "library.db", directory))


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
