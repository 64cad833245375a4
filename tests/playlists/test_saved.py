"""Playlists kept in the library: edits, suggestions, and changes to the library under them."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import msgspec
from hypothesis import given
from hypothesis import strategies as st

from beetsplug.soundalike.playlists.editing import Contents, Song

from support.audio import encode, song, tag
from support.client import track_ids
from support.waiting import wait_for


def names(playlist):
    tracks = [entry["track"] for entry in playlist["entries"]]
    return [track and f"{track['artist']} - {track['title']}" for track in tracks]


@given(st.data())
def test_undoing_every_edit_gives_back_each_earlier_state(data):
    contents, history = Contents(), []
    contents.add([Song("a"), Song("b")])

    def state():
        return [(member.key, member.suggested) for member in contents.entries()]

    for _ in range(12):
        key = st.integers(1, contents.last_key)
        method, *arguments = data.draw(
            st.tuples(st.just("add"), st.just([Song("c")]), st.none() | key)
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


def test_entries_follow_their_songs_through_the_library(server, beets):
    playlist = server.post("playlists", ids=[1, 2, 5, 48])
    before = names(playlist)
    beets.run("modify", "-ym", "id:1", "title=Retagged")
    before[0] = "Drum Machines - Retagged"
    assert names(server.get("playlists/1")) == before
    beets.run("import", "-L", "album:Drum Machines")
    assert names(server.get("playlists/1")) == before
    assert track_ids(server.get("playlists/1"))[:2] != [1, 2]

    # Another song takes the id and the path of a removed one.
    path = beets.music / "Extra Lives/01 Dawn.flac"
    shutil.move(path, beets.home / "away.flac")
    beets.run("remove", "-f", "id:5")
    other = beets.add(path, song("Sine Waves", seconds=40), artist="Other", title="Song")
    beets.sql("UPDATE items SET id = 5 WHERE id = ?", other)
    beets.analyze()
    assert names(server.get("playlists/1")) == [*before[:2], None, before[3]]

    beets.run("import", "-s", beets.home / "away.flac")
    beets.run("modify", "-yWM", beets.home / "away.flac", "artist=Back", "title=Again")
    beets.analyze()
    assert names(server.get("playlists/1"))[2] == "Back - Again"


def test_a_reimport_does_not_move_an_entry_to_a_copy(server, beets):
    copy = shutil.copy(beets.music / "Drum Machines/01 Dawn.flac", beets.music / "hit.flac")
    beets.run("import", "-s", tag(copy, album="Hits"))
    beets.analyze()
    playlist = server.post("playlists", ids=[1])
    beets.run("import", "-L", "album:Drum Machines")
    edited = server.edit(playlist, "add", ids=[9])["playlist"]
    assert edited["entries"][0]["track"]["album"] == "A Day of Drum Machines"


def test_a_playlist_and_its_file_do_not_vouch_for_what_was_removed(server):
    playlist = server.post("playlists", ids=list(range(1, 48, 6)))
    server.post("playlists/1/save")
    server.edit(playlist, "remove", keys=[1, 2, 3])
    assert len(server.get("taste")["sources"]) == 2
    found = server.post("suggestions", playlist=1, count=40)["suggestions"]
    assert not [one for one in found if "playlist" in " ".join(one["reasons"])]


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


def test_the_command_and_the_page_agree(server, beets):
    playlist = server.post("playlists", name="Mix", ids=[1, 22])
    first = server.suggested(playlist=1)
    server.edit(playlist, "dismiss", ids=first[:1])
    second = server.suggested(playlist=1)
    assert first[0] not in second
    # Sound alone, as bare seeds would have the playlist itself for evidence once it is learned.
    by_seeds = server.suggested(seeds=[1, 22], unlike=first[:1], method="sound")
    assert by_seeds == server.suggested(playlist=1, method="sound")
    assert second == beets.ids("completeset", "--playlist", "mix")
    server.edit(playlist, "remove", keys=[server.get("playlists/1")["dismissed"][0]["key"]])
    assert server.suggested(playlist=1) == first

    filtered = server.post("suggestions", playlist=1, filter="artist:fog", method="emd")
    assert {one["track"]["artist"] for one in filtered["suggestions"]} == {"Fog Machines"}
    assert all(one["reasons"] and one["seed"]["id"] in {1, 22} for one in filtered["suggestions"])
    assert (
        "no track matches the filter"
        in server.post("suggestions", playlist=1, filter="zzz")["note"]
    )


def test_a_radio_plays_everything_once(server):
    heard = [1]
    while more := server.suggested(seeds=heard[-3:], heard=heard, shuffle=len(heard)):
        heard += more
    assert sorted(heard) == list(range(1, 49))


def test_only_what_is_kept_by_choice_is_learned_from(server, beets):
    playlist = server.post("playlists", name="Mix", ids=[1, 22])
    completed = server.post("playlists/1/complete", tracks=6)
    assert [e["suggested"] for e in completed["playlist"]["entries"]] == [False] * 2 + [True] * 4
    assert server.get("taste")["sources"][0]["tracks"] == 2
    server.edit(playlist, "keep", keys=[3])
    server.post("playlists/1/save")
    assert [source["tracks"] for source in server.get("taste")["sources"]] == [3, 3]
    assert "Learned from 1 playlist, with 3 tracks" in beets.status()
    assert track_ids(server.edit(playlist, **completed["undo"])["playlist"]) == [1, 22]

    (reasons,) = (
        one["reasons"]
        for one in server.post("suggestions", seeds=[1], filter="id:22")["suggestions"]
    )
    assert any("playlist" in reason for reason in reasons)


def test_completing_to_a_time_passes_over_what_is_too_long(server, beets):
    beets.sql("UPDATE items SET length = 3600 WHERE id IN (2, 3, 4)")
    server.post("playlists", ids=[1])
    assert abs(server.post("playlists/1/complete", minutes=10)["playlist"]["length"] - 600) <= 16
    assert "could be found" in server.post("playlists/1/complete", tracks=100)["note"]
