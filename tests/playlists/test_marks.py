"""What we suggested is never taken for the user's taste, and no list vouches for itself."""

import os
import re

from beetsplug.soundalike.playlists import Entry
from beetsplug.soundalike.playlists.writing import m3u

from support.linux import linux_only
from support.playlists import read_playlist

MINE = ["Extra Lives/01 Dawn.flac", "Fog Machines/03 Dusk.flac"]
OURS = ["Slow Tides/01 Dawn.flac", "Low Passes/02 Noon.flac"]


def marked(*names):
    """As release 0.1.0 wrote them."""
    return "".join(f"#SOUNDALIKE-SUGGESTED:{n}\n#EXTINF:32,{n}\n{n}\n" for n in names)


def test_marks_outlast_any_rewrite_but_the_users_own(beets, lists):
    text = "\n".join([*MINE, marked(*OURS)])
    for name in "rewritten", "unmarked", "kept":
        (lists / f"{name}.m3u").write_text(text)
    beets.status()
    unmarked = re.sub("#SOUNDALIKE.*\n", "", text)
    (lists / "unmarked.m3u").write_text(unmarked)
    (lists / "rewritten.m3u").write_text(f"#EXTM3U\n{unmarked}Drum Machines/01 Dawn.flac")
    (lists / "kept.m3u").write_text("\n".join(MINE + OURS))

    def learned(server):
        files = (one for one in server.get("taste")["sources"] if one["kind"] == "file")
        return {one["name"]: one["tracks"] for one in files}

    with beets.serving() as server:
        keys = {one["name"]: one["id"] for one in server.get("files")["files"]}
        data = (lists / "kept.m3u").read_bytes()
        for playlist in (
            server.call("POST", "files?name=copy.m3u", data),
            server.post(f"files/{keys['kept.m3u']}/open"),
        ):
            assert [one["suggested"] for one in playlist["entries"]] == [False, False, True, True]
        server.edit(playlist, "keep", keys=[3, 4])
        server.post(f"playlists/{playlist['id']}/save")
    with beets.serving() as server:
        assert learned(server) == {"kept.m3u": 4, "rewritten.m3u": 3, "unmarked.m3u": 4}


def test_a_dropped_smart_playlist_is_not_the_users_choice(beets):
    smart = {"playlist_dir": str(beets.home), "playlists": [{"name": "a.m3u", "query": "dawn"}]}
    beets.configure({"smartplaylist": smart})
    beets.run("splupdate")
    with beets.serving() as server:
        playlist = server.call("POST", "files?name=a.m3u", (beets.home / "a.m3u").read_bytes())
    assert [entry["suggested"] for entry in playlist["entries"]] == [True] * 12


@linux_only
def test_a_list_under_another_name_does_not_vouch_for_itself(beets, lists):
    def scores(name, **options):
        return beets.run("completeset", "--playlist", name, "--json", **options).stdout

    (path := beets.home / "road.m3u").write_text(text := "\n".join(MINE + OURS))
    (lists / "other.m3u").write_text("Drum Machines/01 Dawn.flac\nDrum Machines/02 Noon.flac")
    os.symlink(path, link := lists / path.name)
    expected = scores(path)
    link = link.rename(lists / "summer.m3u")  # Lists are learned from in the order of their names.
    assert scores(path) == expected
    assert scores("-", answer=text) == expected
    link.unlink()
    os.link(path, link)
    assert scores(path) == expected


def test_a_mark_left_by_a_deleted_suggestion_marks_nothing(tmp_path):
    path = tmp_path / "a.m3u"
    path.write_bytes(m3u(Entry(name, name, suggested=True) for name in "ab"))
    path.write_text(path.read_text().replace("#EXTINF:-1,b\nb\n", "mine\n"))
    assert [entry.suggested for entry in read_playlist(path)] == [True, False]
