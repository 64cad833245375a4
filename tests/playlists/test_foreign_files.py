"""Playlists as other programs save them, through the commands and the page's server."""

import json
import unicodedata
from pathlib import Path
from urllib.parse import quote

import pytest

from support.audio import encode, song
from support.client import opened, track_ids
from support.playlists import write_list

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
    assert "CUE sheets" in errors
    with beets.serving() as server:
        playlist = opened(server, "a.m3u")
        assert track_ids(playlist)[:6] == [None, None, None, *ids]
        server.edit(playlist, "remove", keys=[4])
        server.post(f"playlists/{playlist['id']}/save")
    assert path.read_text("utf-8").splitlines()[:4] == [*strays, NAMES[1]]


def test_lists_of_no_one_or_twenty_thousand_entries(beets, ids):
    def learned():
        return beets.ids("similar", f"id:{ids[1]}", "-n", 3)

    everything = [path for (path,) in beets.sql("SELECT CAST(path AS TEXT) FROM items")]
    write_list(beets.home / "lists/taste.m3u", *NAMES)
    before = learned()
    lists = {
        "empty": [],
        "one": NAMES[:1],
        "repeats": NAMES * 3,
        "all": (everything * 500)[:20_000],
    }
    for name, entries in lists.items():
        write_list(beets.home / f"lists/{name}.m3u", *entries)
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


def test_lines_of_other_code_pages_are_explained_and_keep_their_bytes(beets, ids):
    names = {"gbk": "山/河", "cp1250": "Łąka/Żal", "cp1251": "Река/Лес", "shift_jis": "空、海/表"}
    strange = [f"{name}.flac".encode(encoding) for encoding, name in names.items()]
    comment, path = "# Избранное".encode("cp1251"), beets.home / "lists/a.m3u"
    lines = [NAMES[0].encode(), comment, *strange, NAMES[0].encode("cp1252"), NAMES[1].encode()]
    path.write_bytes(b"\r\n".join(lines))

    def check(data, kept=(comment, *strange)):
        assert set(kept) <= set(data.splitlines())

    for arguments in ["--append"], ["-o", path, "--force"]:
        errors = beets.run("completeset", "--playlist", path, "-n", 1, *arguments).stderr
        assert "fits 4 of" in errors
        assert "the encoding is not UTF-8" in errors
        check(path.read_bytes())
    assert "the encoding is not UTF-8" in beets.status()
    with beets.serving() as server:
        dropped = server.call("POST", "files?name=b.m3u", b"\r\n".join(lines))
        for playlist in dropped, opened(server, "a.m3u"):
            assert track_ids(playlist)[:7] == [ids[0], *[None] * 4, *ids[:2]]
            assert "encoding" in playlist["entries"][1]["cause"]
            server.edit(playlist, "move", key=2)
            route = f"playlists/{playlist['id']}"
            check(server.send("GET", f"/api/{route}/m3u8").data, strange)
            for copy in False, True:
                check(Path(server.post(f"{route}/save", copy=copy)["path"]).read_bytes())


def test_a_path_that_windows_1252_lacks_is_saved_under_another_name(beets, ids):
    new = beets.add("曲.flac", song("Low Passes"), title="曲")
    (path := beets.home / "lists/a.m3u").write_bytes(old := NAMES[0].encode("cp1252"))
    with beets.serving() as server:
        server.edit(opened(server, "a.m3u"), "add", ids=[new])
        assert "another name" in server.post("playlists/1/save", 400)["error"]
        server.post("playlists/1/save", name="b")
    assert path.read_bytes() == old
    assert path.with_name("b.m3u").read_text("utf-8").splitlines() == [NAMES[0], "曲.flac"]


def test_a_file_of_another_kind_gets_one_line(analysed, tmp_path):
    table = "Song,Band,Added\n" + "Dawn,Slow Tides,2024-01-02T10:00:00Z\n" * 300
    files = {
        "a.csv": table.encode(),
        "a.m3u": table.encode(),
        "a.json": json.dumps([{"path": name} for name in NAMES], indent=1).encode(),
        "a.flac": (analysed.music / NAMES[1]).read_bytes(),
        "a.cue": b'FILE "a.flac" WAVE\n  TRACK 01 AUDIO\n',
    }
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
        errors = analysed.run("completeset", "--playlist", tmp_path / name, status=1).stderr
        assert len(errors.splitlines()) == 1
        assert ("a CUE sheet" if name == "a.cue" else "not an M3U") in errors


def test_a_list_is_found_in_the_playlist_folder_or_read_from_a_pipe(beets):
    (beets.home / "lists").mkdir()
    (beets.home / "lists/Calm.m3u").write_text(text := "\n".join(NAMES[1:]))
    beets.configure(playlists="lists")
    piped = beets.run("completeset", "--playlist", "-", answer=f"{text}\n").stderr
    assert "2 seeds" in piped
    assert "2 seeds" in beets.run("completeset", "--playlist", "Calm.m3u").stderr


def test_output_keeps_what_was_the_users_and_can_be_urls(beets, ids):
    beets.configure(prefix="file://")
    path = beets.home / "a.m3u"
    path.write_text(f"# Summer\n#EXTINF:32,Our song\n{NAMES[0]}\n# Slow\n{NAMES[1]}\n", "utf-8")
    beets.run("completeset", "--playlist", path, "-n", 1, "-o", path, "--force")
    first, second = ((beets.music / name).as_uri() for name in NAMES[:2])
    text = path.read_text()
    assert text.splitlines()[:5] == ["# Summer", "#EXTINF:32,Our song", first, "# Slow", second]
    errors = beets.run("similar", "id:1", "-o", path, "--force").stderr
    assert Path(errors.partition("previous version is ")[2].rstrip(".\n")).read_text() == text
