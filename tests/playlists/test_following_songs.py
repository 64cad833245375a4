"""Saved entries keep their songs while files and tags are exchanged."""

import shutil

import pytest
import soundfile

from support.audio import encode, song, tag
from support.client import track_ids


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


def names(playlist):
    tracks = [entry["track"] for entry in playlist["entries"]]
    return [track and f"{track['artist']} - {track['title']}" for track in tracks]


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
