"""A server that keeps everything up to date by itself."""

import re
import subprocess
import sys
from pathlib import Path

from support.audio import song
from support.programs import find_program
from support.waiting import wait_for

GUIDE = Path(__file__).parents[2] / "docs/guides/always-on.md"


def test_it_analyses_syncs_and_mixes_also_after_an_outage(beets, lists, user, between):
    between.change = lambda *_: (503, {}, b"")
    account = user.at(between.url).settings()
    beets.configure(subsonic=account, playlists="lists", refresh_minutes=0.01, password="secret")
    with beets.serving() as server:
        assert server.send("GET", "/health", headers={"Host": "any.example"}).status == 200
        wait_for(lambda: list(lists.glob("Soundalike Mixes/*.m3u")))
        between.change = lambda *_: None
        beets.add("new.flac", song("Low Passes", 7), title="New")
        wait_for(lambda: beets.count_analyses() == 49)
        wait_for(lambda: "updatePlaylist" in between.calls)
        rounds = between.calls.count("search3")
        wait_for(lambda: between.calls.count("search3") > rounds + 2)
        mixes, rounds = user.playlists(), between.calls.count("search3")
        user.call("star", id=[one["id"] for one in list(user.songs().values())[:8]])
        wait_for(lambda: between.calls.count("search3") > rounds + 4)
        titles = [
            {name: [entry["id"] for entry in one["entry"]] for name, one in some.items()}
            for some in (mixes, user.playlists())
        ]
        assert titles[0] == titles[1] != {}


def test_health_fails_with_the_library(beets, server):
    assert server.send("GET", "/health").data == b'{"ok":true}\n'
    beets.sql("ALTER TABLE items RENAME TO lost")
    assert server.send("GET", "/health").status == 503


def test_the_manuals_unit_is_sound(tmp_path):
    unit = re.search(r"```ini\n(.*?)```", GUIDE.read_text(), re.DOTALL)[1]
    beet = Path(sys.executable).with_name("beet")
    (path := tmp_path / "soundalike.service").write_text(
        unit.replace("%h/.local/bin/beet", str(beet))
    )
    command = [find_program("systemd-analyze"), "verify", path]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, path.name in done.stderr) == (0, False), done.stderr
