"""`kill -9` at random moments, and a full disk.

SOUNDALIKE_KILLS sets how many times each kind of work is killed.
"""

import os
import random
import signal
import threading
import time
from contextlib import suppress
from http.client import HTTPException
from pathlib import Path

import pytest

from beetsplug.soundalike.playlists import NOTE

from support.client import Server
from support.library import forget_some
from support.linux import linux_only
from support.waiting import wait_for

pytestmark = linux_only
KILLS = int(os.environ.get("SOUNDALIKE_KILLS", 2))
MINE = "# Mine\nSine Waves/01 Dawn.flac\nSlow Tides/01 Dawn.flac\n"


@pytest.fixture
def intact(beets, lists):
    """Checks the library, beets' own rows and every playlist file."""
    (lists / "mine.m3u").write_text(MINE)

    def beets_rows():
        tables = "items", "albums", "item_attributes", "album_attributes"
        return [beets.sql(f"SELECT * FROM {table}") for table in tables]

    def check():
        assert beets.sql("PRAGMA integrity_check") == [("ok",)]
        assert beets_rows() == check.rows
        assert (lists / "mine.m3u").read_text().startswith(MINE)
        for path in *lists.glob("*.m3u"), *lists.rglob("*.bak"):
            assert path.read_text().removesuffix(f"{NOTE}\n").endswith(".flac\n")

    check.rows = beets_rows()
    return check


def group_is_gone(process):
    stats = []
    for path in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            stats.append(path.read_text().rpartition(")")[2].split())
    return not any(state != "Z" and int(group) == process.pid for state, _, group, *_ in stats)


@pytest.mark.parametrize(
    "command",
    [
        ("soundalike", "analyze"),
        ("soundalike", "learn"),
        ("completeset", "--playlist", "lists/mine.m3u", "--append", "-n", 1, "--variety", 0),
    ],
)
def test_a_killed_command_loses_nothing(beets, intact, command):
    rng, expected = random.Random(0), beets.ids("similar", "id:1", "--method", "sound")

    def prepare():
        (beets.home / "lists/mine.m3u").write_text(MINE)
        if "analyze" in command:
            forget_some(beets)

    prepare()
    start = time.monotonic()
    beets.run(*command)
    seconds, killed = time.monotonic() - start, 0
    while killed < KILLS:
        prepare()
        process = beets.start(*command, start_new_session=True)
        time.sleep(seconds * rng.uniform(0.4, 1))  # Before that, Python is still loading.
        process.kill()
        process.communicate(timeout=60)
        if process.returncode == -signal.SIGKILL:
            killed += 1
        else:  # The first run was slower than these.
            seconds *= 0.8
        wait_for(lambda: group_is_gone(process))  # noqa: B023
        intact()
        beets.run(*command)
        assert beets.ids("similar", "id:1", "--method", "sound") == expected


def test_a_killed_server_keeps_every_edit_that_it_confirmed(beets, intact):
    rng, name, playlist = random.Random(0), "0", {"id": 1}
    with beets.serving() as server:
        server.post("playlists", name=name, ids=[1, 2, 3])
    for _ in range(KILLS):
        process = beets.start("soundalike", "serve", "--port", 0)
        server = Server(process.stdout.readline().strip())
        stored = server.get("playlists/1")
        assert int(stored["name"]) - int(name) in {0, 1}
        assert len(stored["entries"]) == 3
        # Killed between the file and the library, a save leaves a file that looks changed.
        if server.send("POST", "/api/playlists/1/save").status == 409:
            server.post("playlists/1/save", copy=True)
        name = stored["name"]
        threading.Timer(rng.uniform(0.05, 0.5), process.kill).start()
        with suppress(OSError, HTTPException):
            while True:
                name = server.edit(playlist, "rename", name=str(int(name) + 1))["playlist"]["name"]
                server.edit(playlist, "move", key=int(name) % 3 + 1)
                server.post("playlists/1/save")
        process.communicate(timeout=60)
        intact()


def test_a_full_disk_gives_a_message_and_loses_nothing(beets, intact, monkeypatch):
    import resource

    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")  # Or it would be cached, cut short.

    def fails(size, *command):
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

        process = beets.start(*command, preexec_fn=limit)
        errors = process.communicate(timeout=60)[1]
        assert (process.returncode, "Traceback" in errors) == (1, False), errors
        assert errors.splitlines()[-1].startswith("error: ")
        intact()

    beets.run("soundalike", "learn")
    fails(60, "completeset", "--playlist", "lists/mine.m3u", "--append")
    fails(60, "soundalike", "mixes")
    fails(10_000, "soundalike", "export", "a.zip")
    assert (beets.home / "lists/mine.m3u").read_text() == MINE
    assert not [*beets.home.rglob("*.tmp"), *beets.home.rglob("*.zip")]
    forget_some(beets)
    fails(20_000, "soundalike", "analyze")
    fails(20_000, "soundalike", "learn")
    assert "48 of 48" in beets.analyze()
