"""Playlists as other programs save them, through the commands and the page's server."""

import unicodedata
from urllib.parse import quote

import pytest
from client import track_ids
from helpers import encode, song

NAMES = ["Björk/Post/1+1 = 100% #1.flac", "Slow Tides/03 Dusk.flac", "Fog Machines/01 Dawn.flac"]
LABELS = ["Björk - Sum", "Slow Tides - Dusk", "Fog Machines - Dawn"]


@pytest.fixture
def ids(beets):
    """Those of `NAMES`, in a library that has a folder of playlists."""
    (beets.music / NAMES[0]).parent.mkdir(parents=True)
    (beets.home / "lists").mkdir()
    beets.configure(playlists="lists", auto=True)
    path = encode(beets.music / NAMES[0], song("Sine Waves"), artist="Björk", title="Sum")
    beets.run("import", "-s", path)
    by_path = dict(beets.sql("SELECT CAST(path AS TEXT), id FROM items"))
    return [by_path[name] for name in NAMES]


def spellings(music):
    def each(spell, newline="\n"):
        return newline.join(spell(name) for name in NAMES)

    def upper(name):
        return unicodedata.normalize("NFD", f"/music/{name}").upper().replace("FLAC", "mp3")

    urls = [(music / name).as_uri() for name in NAMES]
    pls = "".join(f"File{i}={name}\n" for i, name in enumerate(NAMES, 1))
    xspf = "".join(f"<track><location>{url}</location></track>" for url in urls)
    moved = "".join(f"#EXTINF:32,{label}\nold/{i}.mp3\n" for i, label in enumerate(LABELS))
    return {
        "library.m3u": each(str).encode(),
        "absolute.M3U8": ("#EXTM3U\n" + each(lambda name: f"{music}/{name}")).encode("utf-8-sig"),
        "playlist.m3u": each(lambda name: f"../music/{name}  \r", "\r").encode(),
        "windows.m3u": each(lambda n: f"E:/Music/{n}".replace("/", "\\"), "\r\n").encode("cp1252"),
        "mac.m3u": each(upper).encode("utf-16"),
        "urls.m3u": "\n".join(urls).encode(),
        "moved.m3u": moved.encode(),
        "a.PLS": f"[playlist]\n{pls}".encode(),
        "a.xspf": f"<playlist><trackList>{xspf}</trackList></playlist>".encode(),
    }


def opened(server, name):
    (key,) = (one["id"] for one in server.get("files")["files"] if one["name"] == name)
    return server.post(f"files/{key}/open")


def test_every_spelling_gives_the_same_tracks_in_the_same_order(beets, ids):
    files, out = spellings(beets.music), beets.home / "out.m3u"
    for name, data in files.items():
        (path := beets.home / "lists" / name).write_bytes(data)
        beets.run("completeset", "--playlist", path, "-o", out, "--force", "--method", "sound")
        written = [line for line in out.read_text("utf-8").splitlines() if line[0] != "#"]
        assert written[:3] == [f"music/{track}" for track in NAMES], name
    assert "Learned from 1 playlist, with 3 tracks.\nYour" in beets.status()
    with beets.serving() as server:
        for name, data in files.items():
            assert track_ids(opened(server, name)) == ids, name
            assert track_ids(server.call("POST", f"files?name={quote(name)}", data)) == ids, name


def test_entries_that_are_no_tracks_are_named_and_kept(beets, ids):
    strays = ["http://radio.invalid/live", "Slow Tides/album.cue/track0003", "Nobody/Nothing.mp3"]
    (path := beets.home / "lists/a.m3u").write_text("\n".join([*strays, *NAMES]), "utf-8")
    errors = beets.run("completeset", "--playlist", path, "--append", "-n", 1).stderr
    assert "\n  ".join(["3 of 6 entries:", *strays]) in errors
    with beets.serving() as server:
        playlist = opened(server, "a.m3u")
        assert track_ids(playlist)[:6] == [None, None, None, *ids]
        server.edit(playlist, "remove", keys=[4])
        server.post(f"playlists/{playlist['id']}/save")
    assert path.read_text("utf-8").splitlines()[:4] == [*strays, NAMES[1]]


def test_lists_of_no_one_or_twenty_thousand_entries(beets, ids):
    def write(name, entries):
        (beets.home / "lists" / name).write_text("\n".join(entries), "utf-8")

    def learned():
        return beets.ids("similar", f"id:{ids[1]}", "-n", 3)

    everything = [path for (path,) in beets.sql("SELECT CAST(path AS TEXT) FROM items")]
    write("taste.m3u", NAMES)
    before = learned()
    lists = {
        "empty": [],
        "one": NAMES[:1],
        "repeats": NAMES * 3,
        "all": (everything * 500)[:20_000],
    }
    for name, entries in lists.items():
        write(f"{name}.m3u", entries)
    assert learned() == before
    for name in "one", "repeats":
        assert len(beets.ids("completeset", "--playlist", f"lists/{name}.m3u")) == 10
    assert "no other analysed track" in beets.run("extend", "--playlist", "lists/all.m3u").stderr
    with beets.serving() as server:
        for name, entries in lists.items():
            playlist = opened(server, f"{name}.m3u")
            assert len(playlist["entries"]) == len(entries)
            answer = server.post("suggestions", playlist=playlist["id"])
            assert bool(answer["suggestions"]) != bool(answer["note"])


def test_a_refused_list_costs_only_itself(beets, ids):
    entities = b'<!DOCTYPE p [<!ENTITY a "b">]><playlist>&a;</playlist>'
    (beets.home / "lists/a.xspf").write_bytes(entities)
    (beets.home / "lists/good.m3u").write_text("\n".join(NAMES), "utf-8")
    with (beets.home / "lists/huge.m3u").open("wb") as huge:
        huge.truncate(51 * 10**6)
    status = beets.status()
    assert "Learned from 1 playlist" in status
    with beets.serving() as server:
        keys = {one["name"]: one["id"] for one in server.get("files")["files"]}
        for name, reason in ("a.xspf", "XML entities"), ("huge.m3u", "limit of 50 MB"):
            assert reason in status
            assert reason in beets.error("completeset", "--playlist", f"lists/{name}")
            assert reason in server.post(f"files/{keys[name]}/open", 400)["error"]
