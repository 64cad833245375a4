"""Learning from playlist files, through the commands."""

import os
import shutil

import pytest

from beetsplug.soundalike.standalone.demo import BANDS

from support.audio import encode, song
from support.demo import ANY_MATCH, FAR_FILE, SEED, SEED_FILE
from support.playlists import write_list


@pytest.fixture
def beets(beets):
    """The analysed library, with an empty folder of playlists."""
    beets.lists = beets.home / "my lists"
    beets.lists.mkdir()
    beets.configure(playlists="my lists")
    return beets


def together(beets):
    return beets.run(
        "similar", *SEED, "--method", "cooccurrence", "-f", "$artist"
    ).stdout.splitlines()


def test_a_changed_playlist_is_learned_by_the_next_query_without_a_refit(beets):
    def place():
        paths = [r["path"] for r in beets.json("similar", *SEED, "--variety", 0, "-n", 99)]
        return paths.index(str(beets.music / FAR_FILE))

    before, models = place(), beets.sql("SELECT id FROM soundalike_models")
    write_list(beets.lists / "a.m3u", SEED_FILE, FAR_FILE)
    write_list(beets.lists / "deeper/b.M3U8", SEED_FILE, FAR_FILE, "Slow Tides/01 Dawn.flac")
    assert place() < before - 10
    assert together(beets) == ["Fog Machines", "Slow Tides"]
    write_list(beets.lists / "a.m3u", SEED_FILE, "Low Passes/01 Dawn.flac")
    os.remove(beets.lists / "deeper/b.M3U8")
    assert together(beets) == ["Low Passes"]
    os.remove(beets.lists / "a.m3u")
    assert place() == before
    assert beets.sql("SELECT id FROM soundalike_models") == models


def test_an_unchanged_library_is_only_read_and_a_locked_one_still_answers(beets):
    write_list(beets.lists / "a.m3u", SEED_FILE, FAR_FILE, "unmatched.mp3")
    with beets.locked():
        locked = beets.json("similar", *SEED)
    assert beets.json("similar", *SEED) == locked
    stored = (beets.home / "library.db").read_bytes()
    assert beets.json("similar", *SEED) == locked
    assert (beets.home / "library.db").read_bytes() == stored


def test_learn_says_what_it_read_missed_and_saw_change(beets):
    write_list(beets.lists / "a.m3u", SEED_FILE, FAR_FILE, "lost.mp3")
    write_list(
        beets.lists / "b.pls", "[playlist]", f"File1={SEED_FILE}", "File2=Low Passes/01 Dawn.flac"
    )
    write_list(beets.lists / "bad.xspf", "<playlist>")
    report = beets.learn()
    assert "Learned from 2 playlists, with 3 tracks." in report
    assert "a.m3u: 1 of 3 entries not matched\n    lost.mp3" in report
    assert "bad.xspf: skipped: it is not valid XML" in report
    assert "New: 3 files" in report
    assert "No file has changed" in beets.learn()
    write_list(beets.lists / "a.m3u", SEED_FILE, "Slow Tides/01 Dawn.flac")
    os.remove(beets.lists / "b.pls")
    report = beets.learn()
    assert f"Changed: 1 file\n  {beets.lists / 'a.m3u'}\nGone or ignored: 1 file" in report


def test_status_names_the_aspect_that_playlists_were_made_by(empty):
    (empty.music / "all").mkdir()
    for i in range(40):
        music = song(BANDS[i % len(BANDS)].name, seed=i, seconds=5)
        encode(empty.music / "all" / f"{i}.wav", music / music.std() * 0.1 * 0.5 ** (i // 5))
    for i in range(8):
        (empty.home / f"{i}.m3u").write_text("\n".join(f"all/{5 * i + j}.wav" for j in range(5)))
    empty.configure(auto=True, playlists=[f"{i}.m3u" for i in range(8)])
    empty.run("import", "-s", empty.music)
    assert "gained or lost:\n  loudness" in empty.status()


def test_an_entry_is_learned_once_its_track_arrives(beets):
    write_list(beets.lists / "a.m3u", SEED_FILE, FAR_FILE, "new.flac")
    assert together(beets) == ["Fog Machines"]
    beets.add("new.flac", song("Low Passes"), artist="Newcomers")
    beets.analyze()
    assert set(together(beets)) == {"Fog Machines", "Newcomers"}


def test_what_was_learned_outlasts_moves_and_an_unmounted_folder(beets):
    write_list(beets.lists / "a.m3u", SEED_FILE, FAR_FILE)
    assert together(beets) == ["Fog Machines"]
    beets.run("move")
    shutil.move(beets.lists, beets.home / "away")
    assert together(beets) == ["Fog Machines"]
    assert "my lists: not found" in beets.status()
    beets.configure()
    assert "needs playlists" in beets.error("similar", *SEED, "--method", "cooccurrence")


def test_removed_tracks_and_new_settings_are_noticed(beets):
    write_list(beets.lists / "a.m3u", SEED_FILE, FAR_FILE)
    write_list(beets.lists / "b.m3u", SEED_FILE, "Low Passes/01 Dawn.flac")
    assert "from 2 playlists" in beets.status()
    beets.run("remove", "-f", "artist:Fog")
    assert "from 1 playlist," in beets.status()
    smart = {"playlist_dir": str(beets.lists), "playlists": [{"name": "b.m3u", "query": "Dawn"}]}
    beets.configure(plugins={"smartplaylist": smart}, playlists="my lists")
    assert "needs playlists" in beets.error("similar", *SEED, "--method", "cooccurrence")


def test_our_own_suggestions_are_not_learned_but_the_users_additions_are(beets):
    beets.configure(
        plugins={"playlist": {"auto": True, "playlist_dir": str(beets.lists)}},
        relative_to="library",
    )
    path = beets.lists / "a.m3u"
    beets.run("completeset", *SEED, "-o", path)
    beets.run("completeset", "--playlist", path, "-o", path, "--force", *ANY_MATCH)
    path.write_text(path.read_text() + FAR_FILE + "\n")
    beets.run("move")
    assert FAR_FILE not in path.read_text().splitlines()
    assert together(beets) == ["Fog Machines"]
    assert "20 suggestions of this plugin left out" in beets.status()


def test_lists_that_other_plugins_write_and_ignored_ones_are_not_learned(beets):
    smart = {
        "playlist_dir": str(beets.lists),
        "playlists": [{"name": "$title.m3u", "query": "title:Dawn"}],
    }
    feeds = {
        "dir": str(beets.lists),
        "formats": ["m3u", "m3u_multi", "m3u_session"],
        "absolute_path": True,
    }
    beets.configure(
        plugins={"smartplaylist": smart, "importfeeds": feeds},
        playlists=["my lists"],
        playlists_ignore=["old", "x*.m3u"],
    )
    beets.run("import", "-L", "artist:Extra Lives")
    beets.run("splupdate")
    for name in ("old/a.m3u", "xmas.m3u", ".hidden.m3u"):
        write_list(beets.lists / name, SEED_FILE, "Low Passes/01 Dawn.flac")
    write_list(beets.lists / "mine.m3u", SEED_FILE, FAR_FILE)
    beets.analyze()
    report = beets.learn()
    assert (report.count("smartplaylist writes it"), report.count("importfeeds writes it")) == (
        1,
        3,
    )
    assert "Learned from 1 playlist," in report
    beets.configure(playlists=["my lists"], playlists_ignore=["old", "x*.m3u"])
    assert "Learned from 1 playlist," in beets.learn()  # What they left behind is still theirs.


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
