"""What is learned from playlists that are kept in the library."""

from support.client import open_only_file, track_ids


def test_a_playlist_and_its_file_do_not_vouch_for_what_was_removed(server):
    playlist = server.post("playlists", ids=list(range(1, 48, 6)))
    server.post("playlists/1/save")
    server.edit(playlist, "remove", keys=[1, 2, 3])
    assert len(server.get("taste")["sources"]) == 2
    found = server.post("suggestions", playlist=1, count=40)["suggestions"]
    assert not [one for one in found if "playlist" in " ".join(one["reasons"])]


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


def test_a_smart_playlist_is_not_learned_from_by_being_opened(beets):
    smart = {"playlist_dir": str(beets.home), "playlists": [{"name": "a.m3u", "query": "dawn"}]}
    beets.configure({"smartplaylist": smart}, playlists="a.m3u")
    beets.run("splupdate")
    with beets.serving() as server:
        assert len(open_only_file(server)["entries"]) == 12
        assert [source["tracks"] for source in server.get("taste")["sources"]] == [0]
        assert server.post("playlists/1/save")["path"].endswith("a 2.m3u")
