"""Learning from playlists and history, through the commands."""

import json
import os
import shutil

import numpy as np
import pytest
import soundfile

from beetsplug.soundalike.aspects import TEXTURE_ASPECTS
from beetsplug.soundalike.recommend.methods import METHODS
from beetsplug.soundalike.standalone.demo import BANDS

from support.audio import RATE, encode, song
from support.demo import FAR_FILE, SEED, SEED_FILE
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


def test_a_retag_is_noticed(beets):
    by_artist = ["similar", *SEED, "--method", "artist", "--variety", 0]
    assert len(beets.ids(*by_artist)) == 3
    beets.run("modify", "-yWM", "artist:Fog", "title:Dusk", "artist=Extra Lives")
    assert len(beets.ids(*by_artist)) == 4


def test_our_own_suggestions_are_not_learned_but_the_users_additions_are(beets):
    beets.configure(
        plugins={"playlist": {"auto": True, "playlist_dir": str(beets.lists)}},
        relative_to="library",
    )
    path = beets.lists / "a.m3u"
    beets.run("completeset", *SEED, "-o", path)
    beets.run("completeset", "--playlist", path, "-o", path, "--force")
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


def test_history_is_learned_as_runs_with_album_plays_discounted(beets):
    runs = [
        [("Extra Lives", title) for title in ("Dawn", "Noon", "Dusk", "Night")],
        [("Extra Lives", "Dawn"), ("Not Owned", "Song"), ("Fog Machines", "Dusk")],
        [("Low Passes", "Dawn"), ("Slow Tides", "Dawn")],
    ]
    rows = [
        f"{a},{t},2024-01-0{day} 10:0{i}"
        for day, run in enumerate(runs, 1)
        for i, (a, t) in enumerate(run)
    ]
    (beets.home / "plays.csv").write_text("\n".join(["artist,title,time", *rows]))
    beets.configure(history="plays.csv")
    results = beets.json("similar", *SEED, "--method", "cooccurrence", "--variety", 0)
    assert [r["artist"] for r in results] == ["Fog Machines", *["Extra Lives"] * 3]
    assert results[0]["score"] >= 5 * results[1]["score"]
    assert "3 listening runs" in (report := beets.learn())
    assert "1 of 9 listens not matched\n    Not Owned - Song" in report


@pytest.mark.parametrize("method", METHODS)
def test_every_method_answers_and_explains(beets, lists, method):
    write_list(lists / "a.m3u", SEED_FILE, FAR_FILE)
    results = beets.json(
        "completeset",
        *SEED,
        ",",
        "artist:Drum",
        "title:Dawn",
        "--unlike",
        "id:48",
        "--method",
        method,
        "--explain",
    )
    assert len({r["id"] for r in results}) == {"artist": 6, "cooccurrence": 1}.get(method, 10)
    assert {r["seed"] for r in results} <= {"Extra Lives - Dawn", "Drum Machines - Dawn"}
    assert all(r["reasons"] and r["id"] != r["seed_id"] for r in results)
    for result in results:
        if result["artist"] in {"Extra Lives", "Drum Machines"} and method != "dwa":
            assert result["seed"].startswith(result["artist"])


def test_explanations_name_what_ranked_a_track(beets, lists):
    write_list(lists / "a.m3u", SEED_FILE, FAR_FILE)
    write_list(lists / "b.m3u", SEED_FILE, FAR_FILE, "Slow Tides/01 Dawn.flac")
    lines = beets.run(
        "similar", *SEED, "--explain", "-n", 44, "-f", "$artist/$title"
    ).stdout.splitlines()
    why = dict(zip(lines[::2], lines[1::2], strict=True))
    assert why["Fog Machines/Dusk"].startswith(
        "    closest to Extra Lives - Dawn: in two playlists together"
    )
    assert any(f"similar {aspect}" in why["Square Roots/Dawn"] for aspect in TEXTURE_ASPECTS)
    assert "playlist" not in why["Square Roots/Dawn"]


def test_a_model_of_the_set_is_decoded_from_the_seeds(beets):
    model = ["completeset", "artist:Fog", "--method", "emd", "--combine", "model"]
    seeds = [soundfile.read(path)[0] for path in beets.music.glob("Fog Machines/*.flac")]
    medley = beets.add("medley.flac", np.concatenate([seed[: 8 * RATE] for seed in seeds]))
    beets.analyze()
    assert beets.ids(*model, "-n", 1) == [medley]
    assert "one of min, median, mean, soft" in beets.error("similar", "id:1", "--combine", "model")
    os.remove(beets.music / FAR_FILE)
    assert "03 Dusk.flac: No such file" in beets.error(*model)


def test_evaluate_measures_every_method_and_stores_nothing(beets, lists):
    write_list(lists / "a.m3u", SEED_FILE, FAR_FILE)
    stored = (beets.home / "library.db").read_bytes()
    results = json.loads(beets.run("soundalike", "evaluate", "--json").stdout)
    assert (beets.home / "library.db").read_bytes() == stored
    top_1 = {name: row["top_1"]["mean"] for name, row in results["albums"]["methods"].items()}
    assert list(top_1) == [*METHODS, "chance"]
    assert top_1["sound"] > 4 * top_1["chance"]
    assert top_1["artist"] == top_1["chance"]  # A hidden track's tags are used nowhere.
    assert not results["playlists"]["enough_data"]
    across = {
        name: row["precision"]["mean"] for name, row in results["across_artists"]["methods"].items()
    }
    assert across["sound"] > 2 * across["chance"]
    table = beets.run("soundalike", "evaluate", "--combine", "model").stdout
    assert "Too little data to tell: 12 albums" in table
    assert "relaxed top 20\nemd " in table


def test_evaluate_is_not_fooled_by_copies_of_tracks(empty):
    for i in range(12):
        folder, music = empty.music / f"{i // 3}", song(BANDS[i].name, seconds=12)
        folder.mkdir(exist_ok=True)
        for name in (f"{i}.flac", f"{i}.mp3"):
            encode(folder / name, music, album=f"Album {i // 3}")
    empty.configure(auto=True)
    empty.run("import", empty.music)
    assert empty.json("soundalike", "evaluate")["albums"]["count"] == 0  # Each has three songs.


def test_evaluate_completes_playlists(empty):
    (empty.music / "all").mkdir()
    for i in range(108):
        encode(empty.music / "all" / f"{i}.wav", song(BANDS[i % 12].name, seed=i, seconds=3.5))
    for i in range(16):
        genre = [n for n in range(108) if n % 12 // 3 == i % 4]
        (empty.music / f"{i}.m3u").write_text("\n".join(f"all/{n}.wav" for n in genre[i:][:11]))
        (empty.music / f"{i} old.m3u").write_text("\n".join(f"all/{n}.wav" for n in genre[i:][:10]))
    empty.configure(auto=True, playlists="music")
    empty.run("import", "-s", empty.music)
    results = empty.json("soundalike", "evaluate", "--method", "blend")
    assert results["playlists"]["count"] == 16  # Not their near copies.
    blend, chance = results["playlists"]["methods"].values()
    assert blend["recall"]["mean"] > 90 > 65 > chance["recall"]["mean"]
    assert blend["distance"]["mean"] < chance["distance"]["mean"]
    assert results["albums"]["methods"] == {}
