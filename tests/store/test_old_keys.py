"""Files share an analysis only if they hold the same audio, also in what release 0.1.0 stored.

That release made `stored/merged` from `write_music`: it analysed every file, saved a playlist of
vocal, gone and two, proposed a mood for two, exported, and then saw gone removed. The
analysis that vocal and instrumental share there was made from vocal.
"""

import os
import shutil
from pathlib import Path

import pytest
import soundfile

from support.audio import RATE, song, tag, with_a_voice
from support.folders import STORED

RELEASED = STORED / "merged"


def write_music(folder):
    names = ["instrumental", "one", "two", "gone"]
    songs = {name: song("Extra Lives", seed, seconds=20) for seed, name in enumerate(names)}
    songs |= {"vocal": with_a_voice(songs["instrumental"]), "copy": songs["one"]}
    for name, samples in songs.items():
        soundfile.write(path := folder / f"{name}.wav", samples, RATE)
        os.utime(path, (10**9, 10**9))


def analysis_ids(beets):
    rows = beets.sql(
        """SELECT CAST(items.path AS TEXT), analysis_id FROM items
           JOIN soundalike_files f ON item_id = id AND f.added = items.added"""
    )
    return {Path(path).stem: analysis for path, analysis in rows}


def stems(playlist):
    return [entry["track"] and Path(entry["location"]).stem for entry in playlist["entries"]]


@pytest.fixture
def released(empty):
    write_music(empty.music)
    shutil.copy(RELEASED / "library.db", empty.home)
    return empty


def test_what_was_wrongly_merged_is_not_listed_as_duplicates(released):
    done = released.run("soundalike", "duplicates")
    assert done.stdout == ""
    assert "5 tracks with no current analysis" in done.stderr


def test_the_first_analysis_of_some_tracks_adds_what_they_lack(released):
    assert "Added to the analyses of 1 track." in released.analyze("path::two.wav")


def test_only_what_was_wrongly_merged_is_analysed_again(released):
    before = analysis_ids(released)
    assert (before["vocal"], before["copy"]) == (before["instrumental"], before["one"])
    assert released.analyze() == (
        "Carried over the analyses of 1 track.\n"
        "Analysed 1 track, and recognised 3 from before.\n"
        "Added to the analyses of 3 tracks.\n5 of 5 tracks ready.\n"
    )
    after = analysis_ids(released)
    assert after["vocal"] != after["instrumental"]
    assert {**after, "instrumental": before["vocal"]} == before
    assert released.analyze() == "5 of 5 tracks ready.\n"
    proposed = "SELECT id FROM soundalike_proposals JOIN soundalike_analyses USING (audio_key)"
    assert released.sql(proposed) == [(after["two"],)]

    back = tag(shutil.move(released.music / "gone.wav", released.music / "back.wav"), title="Back")
    released.run("import", "-s", back)
    released.run("remove", "-f", released.music / "vocal.wav")
    assert "Analysed 0 tracks" in released.analyze()
    with released.serving() as server:
        assert stems(server.get("playlists/1")) == [None, "back", "two"]


def test_an_old_analysis_is_not_taken_for_other_audio(released):
    two, rate = soundfile.read(released.music / "two.wav")
    soundfile.write(released.music / "two.wav", with_a_voice(two), rate)
    soundfile.write(released.music / "quiet.wav", two / 2, rate)
    released.run("import", "-s", released.music / "quiet.wav")
    assert "Analysed 2 tracks." in released.analyze("path::(two|quiet).wav")


def test_an_old_export_links_the_files_that_it_heard(empty):
    write_music(empty.music)
    empty.run("import", "-s", empty.music)
    told = empty.run("soundalike", "import", RELEASED / "export.zip").stderr
    assert "Analysed 0 tracks, and recognised 5 from before." in told
    assert analysis_ids(empty).keys() == {"vocal", "one", "copy", "two", "gone"}
    assert "0 are new" in empty.run("soundalike", "import", RELEASED / "export.zip").stderr
    assert empty.sql("SELECT count(*) FROM soundalike_analyses") == [(4,)]


def test_an_export_carries_old_keys_of_files_that_are_out_of_reach(released):
    released.music.rename(released.home / "away")
    released.run("soundalike", "export", "all.zip")
    released.run("soundalike", "uninstall", "-y")
    (released.home / "away").rename(released.music)
    assert "4 of 5 tracks ready" in released.run("soundalike", "import", "all.zip").stderr
