"""Opening playlist files on the page, and saving them."""

import codecs
import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from beetsplug.soundalike.errors import SoundalikeError
from beetsplug.soundalike.playlists import Entry
from beetsplug.soundalike.playlists.pairing import merged
from beetsplug.soundalike.playlists.paths import PathStyle, style_of
from beetsplug.soundalike.playlists.reading import parse_playlist
from beetsplug.soundalike.playlists.rewriting import rewritten

from support.audio import song
from support.client import open_only_file
from support.waiting import wait_for

TOP = "#EXTM3U\r\n#PLAYLIST:Café\r\n"
FIRST = "#EXTINF:32,Mine\r\nE:\\Music\\Sine Waves\\01 Dawn.flac\r\n"
STREAM = "# On air\r\nhttp://radio.example.org/live\r\n"
LINES = st.sampled_from(["", " ", "#EXTM3U", "# é", "#EXTINF:3,A - B", "a.mp3", " bé.mp3 "])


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
    locations = [entry.location for entry in parse_playlist(path.read_bytes(), ".m3u")]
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


def test_files_are_matched_by_the_paths_that_tracks_have_now(server, beets):
    def imported():
        (path,) = beets.run("ls", "-p", "id:1").stdout.splitlines()
        return server.call("POST", "files?name=a.m3u", path.encode())["entries"][0]["track"]

    assert imported()
    beets.run("move")
    wait_for(imported)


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


def test_a_smart_playlist_is_not_learned_from_by_being_opened(beets):
    smart = {"playlist_dir": str(beets.home), "playlists": [{"name": "a.m3u", "query": "dawn"}]}
    beets.configure({"smartplaylist": smart}, playlists="a.m3u")
    beets.run("splupdate")
    with beets.serving() as server:
        assert len(open_only_file(server)["entries"]) == 12
        assert [source["tracks"] for source in server.get("taste")["sources"]] == [0]
        assert server.post("playlists/1/save")["path"].endswith("a 2.m3u")


@given(
    st.lists(LINES, min_size=1),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(
        [(b"", "utf-8"), (b"", "cp1252"), (b"", "utf-8-sig"), (codecs.BOM_UTF16_BE, "utf-16-be")]
    ),
)
def test_adding_an_entry_leaves_every_other_byte(lines, line_end, encoding):
    data = encoding[0] + line_end.join([*lines, "é.mp3", ""]).encode(encoding[1])
    old, new = parse_playlist(data, ".m3u"), Entry("ü.mp3", "Ü", 3, suggested=True)
    result = rewritten(data, [*enumerate(old), (None, new)])
    assert result.startswith(data)
    assert parse_playlist(result, ".m3u") == [*old, new]


def test_a_path_that_the_encoding_lacks_is_refused():
    with pytest.raises(SoundalikeError, match="convert it to UTF-8"):
        rewritten("é.mp3\n".encode("cp1252"), [(None, Entry("曲.mp3"))])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("A/1.flac", "B b/2.flac"),
        ("A\\1.flac", "B b\\2.flac"),
        ("../music/A/1.flac", "../music/B b/2.flac"),
        ("/home/music/A/1.flac", "/home/music/B b/2.flac"),
        ("Moved/Since/1.flac", "B b/2.flac"),
        ("/home/music/Moved/A/1.flac", "/home/music/B b/2.flac"),
        ("/srv/A/1.flac", "/srv/B b/2.flac"),
        ("E:\\A\\1.flac", "E:\\B b\\2.flac"),
        ("file://E:\\A\\1.flac", "file://E:\\B b\\2.flac"),
        ("file:///home/music/A/1.flac", "file:///home/music/B%20b/2.flac"),
    ],
)
def test_new_paths_follow_the_old(old, new):
    pairs = [(old, "/home/music/A/1.flac")]
    style = style_of(pairs, PathStyle("/home/lists"), ["/home/lists", "/home/music"])
    assert style.spell("/home/music/B b/2.flac") == new


@pytest.mark.parametrize(
    ("ours", "theirs", "expected"),
    [
        ("12345", "12346", "123456"),
        ("4123", "12346", "41236"),
        ("2134", "1243", "2143"),
        ("134", "16234", "1634"),
        ("4123", "123", "123"),
        ("123", "4123", "123"),
        ("12534", "61234", "612534"),
    ],
)
def test_a_merge_keeps_both_sides_changes(ours, theirs, expected):
    assert merged(list("1234"), list(ours), list(theirs)) == list(expected)


KEYS = st.lists(st.integers(0, 9), unique=True)


@given(KEYS, KEYS, KEYS)
def test_a_merge_loses_only_what_one_side_removed(base, ours, theirs):
    kept = {key for key in ours + theirs if key not in base or (key in ours and key in theirs)}
    assert sorted(merged(base, ours, theirs)) == sorted(kept)
    assert merged(base, base, theirs) == theirs
    assert merged(base, ours, base) == ours
