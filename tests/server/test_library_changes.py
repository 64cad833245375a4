"""The server keeps up with what other programs do to the library."""

import os

import pytest

from support.waiting import wait_for


def test_the_server_drops_a_model_that_is_gone(server, beets):
    server.suggested(seeds=[48])
    beets.run("remove", "-f", "id:1..12")
    beets.run("soundalike", "uninstall", "-y")
    beets.analyze()
    assert server.suggested(seeds=[48]) == beets.ids("completeset", "id:48")


def test_the_server_sees_retags_in_wal_mode(beets):
    with beets.connect() as connection:
        connection.execute("PRAGMA journal_mode = wal")
        os.utime(beets.home / "library.db", (0, 0))
        with beets.serving() as server:
            assert not server.get("tracks", q="retagged")["total"]
            connection.execute("UPDATE items SET title = 'Retagged' WHERE id = 1")
            wait_for(lambda: server.get("tracks", q="retagged")["total"])


@pytest.mark.parametrize("lock", ["IMMEDIATE", "EXCLUSIVE"])
def test_a_locked_library_gives_a_message_and_no_hang_afterwards(server, beets, lock):
    playlist = server.post("playlists", ids=[1])
    with beets.locked(lock):
        assert "locked" in server.edit(playlist, "add", 503, ids=[2])["error"]
    assert len(server.edit(playlist, "add", ids=[3])["playlist"]["entries"]) == 2


def test_an_empty_library_then_an_import_and_an_analysis(empty, analysed):
    with empty.serving() as server:
        assert server.get("status")["tracks"] == 0
        for kind in "tracks", "albums", "artists":
            assert server.get(kind, q="a") == {"total": 0, kind: []}
        assert "analysed" in server.get("map", 400)["error"]
        assert not server.get("taste")["leans"]

        empty.run("import", analysed.music / "Sine Waves")
        wait_for(lambda: server.get("status")["waiting"] == 4)
        assert "analysed" in server.post("suggestions", 400, seeds=[1])["error"]
        server.post("analysis", 202)
        wait_for(lambda: not server.get("status")["analysing"])
        assert len(server.post("suggestions", seeds=[1])["suggestions"]) == 3
        assert sorted(server.finished("map")["ids"]) == [1, 2, 3, 4]
