"""Saved entries keep their songs while files and tags are exchanged, and so does the server."""

import os
import shutil

import pytest
import soundfile

from support.audio import encode, song
from support.playlists import read_playlist
from support.waiting import wait_for


def import_album(beets, extension, artist="Tpyo", titles=("First", "Second"), gain=1):
    (folder := beets.music / extension).mkdir(exist_ok=True)
    for number, title in enumerate(titles):
        samples = gain * song("Music Boxes", seed=number)
        encode(folder / f"{title}.{extension}", samples, artist=artist, title=title, album="Disc")
    beets.run("import", folder)


def locations(server):
    entries = server.get("playlists/1")["entries"]
    return [entry["track"] and entry["location"] for entry in entries]


@pytest.mark.parametrize("auto", [True, False])
def test_a_better_rip_is_adopted_and_then_followed(empty, auto):
    (empty.home / "lists").mkdir()
    empty.configure(auto=auto, playlists="lists")
    import_album(empty, "mp3")
    with empty.serving() as server:
        server.post("playlists", name="Mix", ids=[1, 2])
        empty.run("modify", "-yWM", "album:Disc", "artist=Typo")
        empty.run("remove", "-fd", "album:Disc")
        import_album(empty, "flac", artist="Typo")
        empty.run("modify", "-yWM", "album:Disc", "artist=Right", "title=Renamed")
        assert locations(server) == ["flac/First.flac", "flac/Second.flac"]
        server.post("playlists/1/save")
    assert ".mp3" not in (empty.home / "lists/Mix.m3u").read_text()


def test_another_encoding_is_found_under_another_artist(empty):
    import_album(empty, "mp3")
    empty.analyze()
    with empty.serving() as server:
        server.post("playlists", ids=[1, 2])
        empty.run("remove", "-fd", "album:Disc")
        import_album(empty, "flac", artist="Right")
        encode(empty.music / "flac/Second.flac", song("Low Passes"))  # Only its title fits.
        empty.analyze()
        assert locations(server) == ["flac/First.flac", None]


def test_a_new_rip_is_found_under_a_corrected_title(empty):
    import_album(empty, "flac", gain=0.5)
    empty.analyze()
    with empty.serving() as server:
        server.post("playlists", ids=[1, 2])
        empty.run("remove", "-fd", "album:Disc")
        import_album(empty, "flac", titles=["First (2011 Remaster)", "Seconds"])
        empty.analyze()
        assert locations(server) == ["flac/First (2011 Remaster).flac", "flac/Seconds.flac"]


def test_a_retagged_track_is_followed_through_beet_replace(beets):
    with beets.serving() as server:
        server.post("playlists", ids=[1])
        # As with the plugin off.
        beets.sql("UPDATE items SET title = 'Retagged' WHERE id = 1")
        samples, _ = soundfile.read(beets.music / "Drum Machines/01 Dawn.flac")
        beets.run("replace", "id:1", encode(beets.home / "new.wav", samples), answer="1\ny\n")
        beets.analyze()
        assert locations(server) == ["Drum Machines/01 Dawn.wav"]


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


def test_missing_files_are_not_suggested(server, beets):
    best = server.suggested(seeds=[1])[:3]
    for path in beets.run("ls", "-p", f"id::^({'|'.join(map(str, best))})$").stdout.splitlines():
        os.remove(path)
    for found in server.suggested(seeds=[1]), beets.ids("completeset", "id:1"):
        assert len(found) == 10
        assert not {*found} & {*best}
    assert server.get(f"tracks/{best[0]}")["missing"]
    beets.run("similar", "-a", "id:1", "-n", 12, "-o", "lists/albums.m3u")
    beets.run("soundalike", "mixes", "-n", 9, "--seed", 0)
    for path in (beets.home / "lists").rglob("*.m3u"):
        assert all((path.parent / entry.location).exists() for entry in read_playlist(path))


def test_a_listed_file_that_gets_other_audio_is_learned_from_as_that(beets):
    listed = [beets.music / "Drum Machines/01 Dawn.flac", beets.music / "Slow Tides/01 Dawn.flac"]
    beets.run("import", "-s", shutil.copy(listed[0], beets.music / "copy.flac"))
    (beets.home / "list.m3u").write_text("\n".join(map(str, listed)))
    beets.configure(playlists="list.m3u")
    beets.analyze()
    encode(listed[0], song("Porch Lights"))
    beets.analyze()
    query = "similar", "artist:Slow", "title:Dawn", "--method", "cooccurrence", "--variety", 0
    assert beets.ids(*query) == [1]
