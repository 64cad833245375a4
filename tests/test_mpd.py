"""The manual's recipe for MPD, with a real one."""

import os
import shutil
from pathlib import Path

import mpd
import pytest
from helpers import song


@pytest.mark.skipif(not shutil.which("mpd") and "CI" not in os.environ, reason="needs mpd")
@pytest.mark.parametrize(("folder", "relative_to"), [("music/Lists", None), ("lists", "library")])
def test_mpd_resolves_every_track_of_every_kind_of_playlist(beets, folder, relative_to):
    (lists := beets.home / folder).mkdir()
    beets.configure(playlists=folder, relative_to=relative_to)
    odd = [
        beets.add(f"{name}.flac", song("Sine Waves", seed), title=name)
        for seed, name in enumerate(["Björk - Jóga", "東京 100%", "#1 hit", "e\u0301"])
    ]
    beets.analyze()
    beets.run("completeset", f"id:{odd[0]}..", "-o", lists / "Written.m3u")
    with beets.serving() as server:
        server.post("playlists", name="Café", ids=odd)
        server.post("playlists/1/save")
    mix = Path(beets.run("soundalike", "mixes", "-n", 1, "--tracks", 8).stdout.strip())

    with mpd.running(beets.home, beets.music, lists) as send:
        assert sorted(send("listplaylists", "playlist")) == ["Café", "Written"]
        mixes = [] if relative_to else [(mix.relative_to(beets.music), 8)]
        for name, count in ("Written", 14), ("Café", 4), *mixes:
            send("clear", None)
            send(f'load "{name}"', None)
            assert len(send("playlistinfo", "duration")) == count, name
