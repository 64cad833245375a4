"""The manual's recipes for MPD, and its edits to our files, with a real one."""

import re
from pathlib import Path

import pytest

from support import mpd
from support.audio import song
from support.demo import ANY_MATCH

pytestmark = mpd.needed


@pytest.mark.parametrize(("folder", "relative_to"), [("music/Lists", None), ("lists", "library")])
def test_mpd_resolves_every_track_of_every_kind_of_playlist(beets, folder, relative_to):
    (lists := beets.home / folder).mkdir()
    beets.configure(playlists=folder, relative_to=relative_to)
    odd = [
        beets.add(f"{name}.flac", song("Sine Waves", seed), title=name)
        for seed, name in enumerate(["Björk - Jóga", "東京 100%", "#1 hit", "e\u0301"])
    ]
    beets.analyze()
    beets.run("completeset", f"id:{odd[0]}..", "-o", lists / "Written.m3u", *ANY_MATCH)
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


@pytest.mark.parametrize(("root", "relative_to"), [("music", None), (".", "absolute")])
def test_mpd_loads_lists_from_the_playlist_plugins_folder(beets, root, relative_to):
    (lists := beets.home / "lists").mkdir()
    plugin = {"playlist_dir": str(lists), "relative_to": "library"}
    beets.configure({"playlist": plugin}, relative_to=relative_to)
    beets.run("similar", "id:1", "-o", lists / "Like.m3u")
    with mpd.running(beets.home, (beets.home / root).resolve(), lists) as send:
        send("load Like")
        assert len(send("playlistinfo", "duration")) == 10


def test_suggestions_stay_ours_when_mpd_edits_and_renames_their_list(beets):
    def seeds(name):
        errors = beets.run("completeset", "--playlist", name, "--method", "sound").stderr
        return errors.partition("seeds:")[2].split("\n  ")[1:]

    (lists := beets.home / "lists").mkdir()
    beets.configure(playlists="lists", relative_to="absolute")
    beets.run("completeset", "id:1", "-n", 5, "-o", lists / "Road.m3u")
    mix = Path(beets.run("soundalike", "mixes", "-n", 1, "--tracks", 8).stdout.strip())
    mix.rename(lists / "Mix.m3u")
    with mpd.running(beets.home, beets.home, lists) as send:
        send("playlistdelete Road 2")
        send('playlistadd Road "music/Slow Tides/03 Dusk.flac"')
        send("playlistmove Mix 0 3")
        assert "#" not in (lists / "Road.m3u").read_text() + (lists / "Mix.m3u").read_text()
        status = beets.status()
        assert "Learned from 1 playlist, with 2 tracks." in status
        assert "1 playlist with only this plugin's suggestions" in status
        send("rename Road Trip")
    assert len(seeds("Trip")) == 2

    beets.run("completeset", "--playlist", "Trip.m3u", "--append", "-n", 1)
    text = (lists / "Trip.m3u").read_text()
    assert text.count("#SOUNDALIKE-SUGGESTED") == 5
    (lists / "Trip.m3u").write_text(re.sub("#SOUNDALIKE-SUGGESTED.*\n", "", text))
    assert "Learned from 1 playlist, with 7 tracks." in beets.status()
