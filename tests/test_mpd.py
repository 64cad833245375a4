"""The manual's recipe for MPD, with a real one."""

import os
import shutil
from pathlib import Path

import mpd
import pytest
from helpers import song


@pytest.mark.skipif(not shutil.which("mpd") and "CI" not in os.environ, reason="needs mpd")
def test_mpd_resolves_every_track_of_every_kind_of_playlist(beets):
    (lists := beets.music / "Playlists").mkdir()
    beets.configure(playlists=str(lists), relative_to="library")
    odd = [
        beets.add(f"{name}.flac", song("Sine Waves", seed), title=name)
        for seed, name in enumerate(["Björk – Jóga", "東京 100%", "#1 hit", "e\u0301"])
    ]
    beets.analyze()
    beets.run("completeset", f"id:{odd[0]}..", "-o", lists / "Written.m3u")
    with beets.serving() as server:
        server.post("playlists", name="Café", ids=odd)
        server.post("playlists/1/save")
    mix = Path(beets.run("soundalike", "mixes", "-n", 1, "--tracks", 8).stdout.strip())

    with mpd.running(beets.home, beets.music, lists) as send:
        assert sorted(send("listplaylists", "playlist")) == ["Café", "Written"]
        for name, count in ("Written", 14), ("Café", 4), (mix.relative_to(beets.music), 8):
            send("clear", None)
            send(f'load "{name}"', None)
            assert len(send("playlistinfo", "duration")) == count, name
