"""Analyses stay on the right song, whatever happens to the library."""

import os
import shutil

import numpy as np
import pytest

from support.audio import RATE, encode, song, with_a_voice
from support.client import track_ids
from support.demo import PLAIN


def test_retagging_moving_and_reimporting_cost_no_analysis(beets):
    def suggestions():
        return [
            (r["artist"], r["title"], r["score"])
            for r in beets.json("similar", "artist:Fog", "title:Dawn")
        ]

    before = suggestions()
    beets.run("modify", "-yw", "-M", "comments=" + "x" * 20_000)
    assert suggestions() == before
    beets.run("move")
    assert "Retagged, moved or replaced since, and due a quick check: 48" in beets.status()
    assert suggestions() == before
    beets.run("import", "-L", "artist:Drum")
    assert "Analysed 0 tracks" in beets.analyze()
    assert suggestions() == before
    beets.run("remove", "-f")
    beets.run("import", "-s", beets.music)
    assert "Analysed 0 tracks, and recognised" in beets.analyze()
    assert suggestions() == before


@pytest.mark.parametrize("same_path", [False, True])
def test_a_reused_id_never_gets_the_old_songs_results(beets, same_path):
    first = beets.add("a.flac", song("Extra Lives"))
    beets.analyze()
    near_chiptune = ["similar", "artist:Extra Lives", *PLAIN, "-n", 9]
    assert first in beets.ids(*near_chiptune)
    beets.run("remove", "-f", f"id:{first}")
    assert beets.add("a.flac" if same_path else "b.flac", song("Fog Machines")) == first
    assert first not in beets.ids(*near_chiptune)
    assert same_path or "Only 48 of 49" in beets.run(*near_chiptune).stderr
    beets.analyze()
    assert first in beets.ids("similar", "artist:Fog", *PLAIN, "-n", 9)


def test_a_replaced_seed_is_analysed_again(beets):
    other = encode(beets.home / "other.flac", song("Fog Machines"))
    beets.run("replace", "artist:Extra Lives", "title:Dawn", other, answer="1\ny\n")
    genre = beets.run(
        "similar", "artist:Extra Lives", "title:Dawn", *PLAIN, "-n", 1, "-f", "$genres"
    )
    assert genre.stdout == "Ambient\n"


def test_a_new_seed_is_analysed_on_the_spot_and_the_rest_is_counted(beets):
    seed = beets.add("a.flac", song("Low Passes"))
    beets.add("b.flac", song("Fog Machines"))
    done = beets.run("similar", f"id:{seed}", "-n", 1, "-f", "$genres")
    assert done.stdout == "Techno\n"
    assert "Only 49 of 50 tracks are analysed" in done.stderr
    assert "Not analysed yet: 1" in beets.status()


def test_unusable_files_are_reported_once_and_never_suggested(beets):
    silent = beets.add("silent.flac", np.zeros(40 * RATE))
    beets.add("broken.flac", song("Low Passes"))
    (beets.music / "broken.flac").write_text("not audio")
    assert "silent.flac: silent" in beets.analyze()
    assert "Skipped" not in beets.analyze()
    assert "Skipped 2 files" in beets.analyze("--retry")
    assert "broken.flac: the audio is damaged" in beets.status()
    assert len(beets.ids("similar", "id:1", *PLAIN, "-n", 99)) == 47
    assert beets.error("similar", f"id:{silent}").endswith("silent.flac: silent")
    encode(beets.music / "broken.flac", song("Low Passes"))
    assert "Analysed 1 track" in beets.analyze()


def test_an_unmounted_drive_loses_nothing(beets):
    before = beets.ids("similar", "id:1")
    shutil.move(beets.music, beets.home / "away")
    assert "Could not find 48 files" in beets.analyze()
    assert "Missing: 48" in beets.status()
    assert beets.ids("similar", "id:1") == before
    shutil.move(beets.home / "away", beets.music)
    assert beets.analyze() == "48 of 48 tracks ready.\n"


def test_a_reused_id_with_a_missing_file_is_not_suggested(beets):
    beets.run("remove", "-f", "id:48")
    assert beets.add("new.flac", song("Low Passes")) == 48
    os.remove(beets.music / "new.flac")
    assert 48 not in beets.ids("similar", "id:1", *PLAIN, "-n", 99)


def test_other_excerpts_need_another_analysis(beets):
    beets.configure(excerpts="block")
    assert "no tracks are analysed" in beets.error("similar", "id:1")
    assert "Analysed 48 tracks" in beets.analyze()
    assert len(beets.ids("similar", "id:1", "-n", 5)) == 5
    assert beets.sql("SELECT count(*) FROM soundalike_analyses") == [(48,)]


def test_a_song_and_its_instrumental_are_two_tracks(empty):
    music = song("Extra Lives", seconds=60)
    for name in "a.flac", "a.wav":
        encode(empty.music / name, music, artist="Band", title="Song (Instrumental)")
        encode(empty.music / f"sung {name}", with_a_voice(music), artist="Band", title="Song")
    empty.run("import", "-s", empty.music)
    assert "Analysed 4 tracks." in empty.analyze()
    with empty.serving() as server:
        server.post("playlists", ids=empty.ids("ls", "title::Song$"))
        empty.run("remove", "-f", "title::Song$")
        empty.analyze()
        assert track_ids(server.get("playlists/1")) == [None, None]
