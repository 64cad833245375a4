"""Playlists kept in the library, and their edits."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import msgspec
from hypothesis import given
from hypothesis import strategies as st

from beetsplug.soundalike.playlists.contents import Contents, Reference

from support.audio import encode, song
from support.client import track_ids
from support.waiting import wait_for


@given(st.data())
def test_undoing_every_edit_gives_back_each_earlier_state(data):
    contents, history = Contents(), []
    contents.add([Reference("a"), Reference("b")])

    def state():
        return [(member.key, member.suggested) for member in contents.entries()]

    for _ in range(12):
        key = st.integers(1, contents.last_key)
        method, *arguments = data.draw(
            st.tuples(st.just("add"), st.just([Reference("c")]), st.none() | key)
            | st.tuples(st.just("move"), key, st.none() | key)
            | st.tuples(st.sampled_from(["remove", "restore", "arrange"]), st.lists(key))
            | st.tuples(st.just("keep"), st.lists(key), st.booleans())
        )
        history.append((state(), getattr(contents, method)(*arguments)))
    for before, undo in reversed(history):
        if undo:
            fields = msgspec.to_builtins(undo)
            getattr(contents, fields.pop("action"))(**fields)
        assert state() == before


def test_edits_outlast_a_restart_and_can_be_undone(beets):
    with beets.serving() as server:
        playlist = server.post("playlists", name=" Late\nnight ", ids=[1, 2, 3, 2])
        assert server.post("playlists", name="LATE night")["name"] == "LATE night 2"
        server.edit(playlist, "rename", 409, name="late night 2")
        assert track_ids(server.edit(playlist, "add", ids=[3, 9], before=2)["playlist"]) == [
            1,
            9,
            2,
            3,
        ]
        assert track_ids(server.edit(playlist, "move", key=1)["playlist"]) == [9, 2, 3, 1]
        undo = server.edit(playlist, "remove", keys=[2, 3])["undo"]
        server.call("DELETE", "playlists/1", status=204)
        server.get("playlists/1", 404)
    with beets.serving() as server:
        assert track_ids(server.post("playlists/1/restore")) == [9, 1]
        restored = server.edit(playlist, **undo)["playlist"]
        assert (restored["name"], track_ids(restored), restored["length"]) == (
            "Late night",
            [9, 2, 3, 1],
            128,
        )


def test_two_servers_and_an_import_lose_no_edit(beets):
    encode(beets.music / "new.flac", song("Sine Waves"), title="New")
    beets.configure(auto=True)
    with ExitStack() as stack, ThreadPoolExecutor(9) as pool:
        servers = [stack.enter_context(beets.serving()) for _ in range(2)]
        servers[0].post("playlists")
        importing = pool.submit(beets.run, "import", "-s", beets.music / "new.flac")

        def add(i):
            edit = {"action": "add", "ids": [i]}
            wait_for(
                lambda: servers[i % 2].send("POST", "/api/playlists/1/edits", edit).status == 200
            )

        list(pool.map(add, range(1, 49)))
        importing.result()
        assert sorted(track_ids(servers[1].get("playlists/1"))) == list(range(1, 49))
        wait_for(lambda: servers[0].get("tracks", q="new")["total"])


def test_a_restore_keeps_repeats_that_were_there_and_makes_no_new_one(server, beets):
    playlist = server.call("POST", "files?name=twice.m3u", b"Slow Tides/01 Dawn.flac\n" * 2)
    server.edit(playlist, "remove", keys=[1])
    assert len(server.edit(playlist, "restore", keys=[1])["playlist"]["entries"]) == 2

    playlist = server.post("playlists", ids=[1])
    server.edit(playlist, "remove", keys=[1])
    beets.run("import", "-L", "artist:Drum")
    beets.analyze()
    server.edit(playlist, "add", ids=beets.ids("ls", "artist:Drum", "title:Dawn"))
    assert server.edit(playlist, "restore", keys=[1])["undo"] is None
    server.edit(playlist, "remove", keys=[2])
    assert len(server.edit(playlist, "restore", keys=[1, 2])["playlist"]["entries"]) == 1
