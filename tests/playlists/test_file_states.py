"""A saved playlist and its file, when either is changed."""

import os
from pathlib import Path

from support.client import opened, track_ids
from support.linux import linux_only

A, B, C, D = (
    f"Drum Machines/{name}.flac" for name in ("01 Dawn", "02 Noon", "03 Dusk", "04 Night")
)


def write(path, *lines):
    path.write_text(text := "".join(f"{line}\n" for line in lines))
    return text


def call(server, playlist, route, status=200, **body):
    return server.post(f"playlists/{playlist['id']}/{route}", status, **body)


def now(server, playlist):
    return server.get(f"playlists/{playlist['id']}")


@linux_only
def test_comments_links_and_owner_outlast_a_save_and_its_undo(server, beets):
    path, link = beets.home / "lists/road.m3u", beets.home / "link.m3u"
    text = write(path, "#EXTM3U", A, "# Side two", "#EXTINF:3,Ours", "#EXTVLCOPT:x=1", B, C)
    path.chmod(0o640)
    if os.geteuid() == 0:
        os.chown(path, 1234, 2345)
    before, playlist = path.stat(), opened(server, path.name)
    removal = server.edit(playlist, "remove", keys=[2])
    assert (playlist["file_state"], removal["playlist"]["file_state"]) == ("saved", "unsaved")
    undone = call(server, playlist, "edits", **removal["undo"])
    assert undone["playlist"]["file_state"] == "saved"

    call(server, playlist, "edits", **undone["undo"])
    assert call(server, playlist, "save")["playlist"]["file_state"] == "saved"
    assert path.read_text().splitlines() == ["#EXTM3U", A, "# Side two", C]
    os.link(path, link)
    call(server, playlist, "edits", **removal["undo"])
    call(server, playlist, "save")
    assert path.read_text() == link.read_text() == text
    for field in "st_uid", "st_gid", "st_mode":
        assert getattr(path.stat(), field) == getattr(before, field)


def test_a_changed_file_can_be_merged_reloaded_or_overwritten(server, beets):
    write(path := beets.home / "lists/road.m3u", A, B, C)
    playlist, files = opened(server, path.name), server.get("status")["files"]
    write(path, A, B, C, D)
    assert server.get("status")["files"] != files
    assert now(server, playlist)["file_state"] == "changed"
    again = opened(server, path.name)
    assert (again["id"], track_ids(again), again["unsaved"]) == (1, [1, 2, 3, 4], False)

    server.edit(playlist, "remove", keys=[1])
    server.edit(playlist, "add", ids=[9])
    theirs = write(path, A, "# Theirs", C, B, "Extra Lives/01 Dawn.flac")
    call(server, playlist, "save", 409)
    for merge, ids, state in (True, [3, 2, 9, 5], "unsaved"), (False, [1, 3, 2, 5], "saved"):
        answer = call(server, playlist, "reload", merge=merge)
        assert (track_ids(answer["playlist"]), answer["playlist"]["file_state"]) == (ids, state)
        assert {2, 3} < {entry["key"] for entry in answer["playlist"]["entries"]}
        assert track_ids(call(server, playlist, "edits", **answer["undo"])["playlist"]) == [
            2,
            3,
            4,
            9,
        ]

    write(path, theirs, D)
    backup = call(server, playlist, "save", overwrite=True)["backup"]
    assert Path(backup).read_text() == f"{theirs}\n{D}\n"
    ours = path.read_text()
    assert ours.splitlines() == [B, "# Theirs", C, D, "Fog Machines/01 Dawn.flac"]
    path.unlink()
    assert now(server, playlist)["file_state"] == "gone"
    call(server, playlist, "save", 409)
    assert call(server, playlist, "save", overwrite=True)["playlist"]["file_state"] == "saved"
    assert path.read_text() == ours


def test_a_copy_has_the_style_and_comments_of_its_original(server, beets):
    path = beets.home / "lists/road.m3u"
    path.write_bytes(text := b"# Mine\r\nE:\\Music\\Drum Machines\\01 Dawn.flac\r\n")
    server.edit(playlist := opened(server, path.name), "add", ids=[2])
    expected = text + b"E:\\Music\\Drum Machines\\02 Noon.flac\r\n"
    assert Path(call(server, playlist, "save", copy=True)["path"]).read_bytes() == expected
    saved = call(server, playlist, "save", name="../Trip.m3u8")
    assert (saved["playlist"]["file"], saved["playlist"]["file_state"]) == ("_Trip.m3u8", "saved")
    assert "exists" in call(server, playlist, "save", 409, name="road")["error"]
    assert path.read_bytes() == text
    assert call(server, playlist, "save", name="road", overwrite=True)["backup"]
    assert path.read_bytes() == expected


def test_dead_paths_and_old_labels_are_shown_and_mended(beets, lists):
    labels = ["Drum Machines - Dawn", "Drum Machines - Noon", "Our song"]
    lines = [f"#EXTINF:32,{x}\n../music/{name}" for x, name in zip(labels, (A, B, C), strict=True)]
    write(path := lists / "road.m3u", *lines)
    beets.run("move", "id:1")
    beets.run("modify", "-yWM", "id:2..3", "title=Midday")
    with beets.serving() as server:
        assert (playlist := opened(server, path.name))["file_state"] == "outdated"
        assert call(server, playlist, "save")["playlist"]["file_state"] == "saved"
        moved = os.path.relpath(beets.run("ls", "-p", "id:1").stdout.strip(), lists)
        mended = [f"#EXTINF:32,{labels[0]}", moved, "#EXTINF:32,Drum Machines - Midday"]
        assert path.read_text().splitlines() == [*mended, f"../music/{B}", *lines[2].split("\n")]
        beets.run("modify", "-yWM", "id:1", "title=First", "artist=Another")
        assert now(server, playlist)["file_state"] == "outdated"


def test_beets_playlist_plugin_mends_our_files_and_leaves_nothing_to_resolve(beets, lists):
    beets.configure({"playlist": {"auto": True, "playlist_dir": str(lists)}})
    with beets.serving() as server:
        playlist = server.post("playlists", name="road", ids=[1, 2, 3])
        path = Path(call(server, playlist, "save")["path"])
        assert A in path.read_text().splitlines()
        beets.run("move", "id:1")
        assert A not in path.read_text().splitlines()
        assert now(server, playlist)["file_state"] == "saved"
        server.edit(playlist, "remove", keys=[2])
        beets.run("move")
        assert now(server, playlist)["file_state"] == "unsaved"
        call(server, playlist, "save")
    entries = [str(beets.music / x) for x in path.read_text().splitlines() if x[0] != "#"]
    assert entries == beets.run("ls", "-p", "id:1", ",", "id:3", "id+").stdout.splitlines()
