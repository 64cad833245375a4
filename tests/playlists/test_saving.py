"""Opening playlist files on the page, and saving them."""

import json
from pathlib import Path

from support.audio import song
from support.client import open_only_file
from support.playlists import read_playlist
from support.waiting import wait_for

TOP = "#EXTM3U\r\n#PLAYLIST:Café\r\n"
FIRST = "#EXTINF:32,Mine\r\nE:\\Music\\Sine Waves\\01 Dawn.flac\r\n"
STREAM = "# On air\r\nhttp://radio.example.org/live\r\n"


def test_saving_keeps_the_files_style_comments_and_previous_version(server, beets):
    path = beets.home / "lists/mine.m3u"
    path.write_bytes(original := (TOP + FIRST + STREAM).encode("cp1252"))
    playlist = open_only_file(server)
    assert open_only_file(server)["id"] == playlist["id"]
    assert [bool(entry["track"]) for entry in playlist["entries"]] == [True, False]
    assert server.post("playlists/1/save")["backup"] is None

    server.edit(playlist, "move", key=1)
    assert server.edit(playlist, "add", ids=[1])["playlist"]["unsaved"]
    assert path.read_bytes() == original
    saved = server.post("playlists/1/save")
    added = "#EXTINF:32,Drum Machines - Dawn\r\nE:\\Music\\Drum Machines\\01 Dawn.flac\r\n"
    assert path.read_bytes().decode("cp1252") == TOP + STREAM + FIRST + added
    assert Path(saved["backup"]).read_bytes() == original
    assert not saved["playlist"]["unsaved"]
    assert len(server.get("files")["files"]) == 1


def test_saving_stops_if_the_file_has_changed(server, beets):
    path = beets.home / "lists/mine.m3u8"
    path.write_text("Sine Waves/01 Dawn.flac\n")
    open_only_file(server)
    path.write_text(theirs := "Sine Waves/02 Noon.flac\n")
    assert "has changed" in server.post("playlists/1/save", 409)["error"]
    assert open_only_file(server)["entries"][0]["track"]["title"] == "Noon"
    assert Path(server.post("playlists/1/save", copy=True)["path"]).name == "mine.m3u"
    assert path.read_text() == theirs


def test_saving_again_mends_the_paths_of_moved_files(server, beets):
    server.post("playlists", ids=[1, 5])
    path = Path(server.post("playlists/1/save")["path"])
    beets.run("move")
    server.post("playlists/1/save")
    locations = [entry.location for entry in read_playlist(path)]
    assert [(path.parent / location).is_file() for location in locations] == [True, True]


def test_a_locked_library_leaves_the_file_and_a_later_save_works(server, beets):
    path = beets.home / "lists/mine.m3u"
    path.write_text(old := "Sine Waves/01 Dawn.flac")
    server.edit(open_only_file(server), "add", ids=[1])
    with beets.locked():
        server.post("playlists/1/save", 503)
    assert path.read_text() == old
    server.post("playlists/1/save")
    assert path.read_text() == f"{old}\nDrum Machines/01 Dawn.flac\n"


def test_an_entry_whose_track_is_removed_stays_as_it_was(server, beets):
    path = beets.home / "lists/mine.m3u"
    path.write_text(old := "#EXTINF:9,Mine\n# Good\nE:\\Drum Machines\\01 Dawn.mp3")
    assert open_only_file(server)["entries"][0]["track"]["id"] == 1
    assert [source["kind"] for source in server.get("taste")["sources"]] == ["file"]
    beets.add("live.flac", song("Low Passes", seconds=50), artist="Drum Machines", title="Dawn")
    beets.run("remove", "-f", "id:1")
    wait_for(lambda: [t["id"] for t in server.get("tracks", q="drum dawn")["tracks"]] == [49])
    assert server.post("playlists/1/save")["playlist"]["entries"][0]["track"] is None
    assert path.read_text() == old


def test_names_stay_text(server, beets):
    beets.run("modify", "-yWM", "id:1", "title=<b>\n/etc/passwd")
    for name in "../../up", 'a"\r\nSet-Cookie: x', ".", "CON", "曲" * 200:
        playlist = server.post("playlists", name=name, ids=[1])
        path = Path(server.post(f"playlists/{playlist['id']}/save")["path"])
        assert path.parent == beets.home / "lists"
        assert len(path.read_text("utf-8").splitlines()) == 3
        download = server.send("GET", f"/api/playlists/{playlist['id']}/m3u8")
        assert download.headers["Content-Disposition"].startswith("attachment")
        assert "Set-Cookie" not in download.headers
    assert len(server.get("files")["files"]) == 5


def test_a_download_imports_as_the_same_playlist(beets):
    with beets.serving() as server:
        server.post("playlists", ids=[9, 1])
        playlist = server.post("playlists/1/complete", tracks=4)["playlist"]
        assert "soundalike.playlists" in server.post("playlists/1/save", 400)["error"]
        data = server.send("GET", "/api/playlists/1/m3u8").data
        again = json.loads(server.send("POST", "/api/files?name=Again.M3U8", data).data)
        assert (again["name"], again["entries"]) == ("Again", playlist["entries"])
        for name, data, words in (
            ("a.txt", b"a.mp3", "not an M3U"),
            ("a.m3u", b"#EXTM3U", "no tracks"),
            ("a.xspf", b"<", "XML"),
            ("a.m3u", b"a.mp3\n" * 50_001, "50,000"),
        ):
            assert words in server.call("POST", f"files?name={name}", data, 400)["error"]
