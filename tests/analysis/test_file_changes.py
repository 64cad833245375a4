"""Analyses stay on the right song, whatever happens to the library."""

import os
import shutil

import numpy as np
import pytest

from beetsplug.soundalike.library import collection

from support.audio import RATE, encode, song
from support.demo import PLAIN


def test_analysis_changes_no_file_and_no_row_of_beets(empty):
    empty.add("a.flac", song("Extra Lives"), title="A")

    def state():
        path = empty.music / "a.flac"
        return (
            path.read_bytes(),
            path.stat().st_mtime_ns,
            empty.sql("SELECT * FROM items"),
            empty.sql("SELECT * FROM item_attributes"),
        )

    before = state()
    assert "Analysed 1 track." in empty.analyze()
    assert state() == before
    assert empty.analyze() == "1 of 1 track ready.\n"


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


def test_a_query_limits_the_analysis(empty, analysed):
    empty.run("import", analysed.music)
    assert "12 of 48 tracks ready" in empty.analyze("genres:Folk", "--jobs", 1)


def test_results_do_not_depend_on_the_order_of_analysis(empty, analysed):
    empty.run("import", analysed.music)
    empty.analyze("genres:Techno")
    empty.analyze()
    assert empty.json("similar", "id:1") == analysed.json("similar", "id:1")


def test_imports_are_analysed(empty, analysed):
    empty.configure(auto=True)
    empty.run("import", analysed.music / "Fog Machines")
    empty.add("single.flac", song("Low Passes"))
    assert empty.status().startswith("Analysed: 5 of 5 tracks\n")


def test_a_failing_analysis_does_not_fail_the_import(empty, analysed):
    empty.configure(auto=True, excerpts="nonsense")
    assert "were not analysed" in empty.run("import", analysed.music / "Fog Machines").stderr
    assert len(empty.ids("ls")) == 4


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
    assert len(beets.ids("similar", "id:1")) == 10
    assert beets.sql("SELECT count(*) FROM soundalike_analyses") == [(48,)]


def test_refits_do_not_pile_up(beets):
    for last in (48, 47, 46):
        beets.run("remove", "-f", f"id:{last}")
        beets.analyze()
    assert beets.sql("SELECT fitted_tracks FROM soundalike_models") == [(46,), (45,)]
    assert beets.sql("SELECT count(DISTINCT model_id) FROM soundalike_arrays") == [(2,)]


def test_a_large_library_takes_new_tracks_without_a_refit(beets):
    copies = collection.QUICK_TRACKS
    beets.sql(
        """WITH RECURSIVE n(i) AS (SELECT 100 UNION SELECT i + 1 FROM n LIMIT ?)
           INSERT INTO soundalike_analyses SELECT i, randomblob(16), version, seconds, fingerprint,
               features, halves, signature FROM n JOIN soundalike_analyses ON id = i % 48 + 1""",
        copies,
    )
    beets.sql(
        "INSERT INTO items (id, path) SELECT id, audio_key FROM soundalike_analyses WHERE id > 99"
    )
    beets.sql("UPDATE items SET path = CAST(id AS BLOB) WHERE id > 99")
    beets.sql(
        """INSERT INTO soundalike_files SELECT id, CAST(id AS BLOB), 0, 0, 0, version, id, NULL
           FROM soundalike_analyses WHERE id > 99"""
    )
    beets.run("soundalike", "learn")
    new = beets.add("new.flac", song("Low Passes"))
    beets.analyze()
    newest = "SELECT fitted_tracks, parts FROM soundalike_models ORDER BY id DESC LIMIT 1"
    assert beets.sql(newest) == [(copies + 48, 4)]
    nearest = beets.run("similar", f"id:{new}", "--from", "id:..48", "-n", 1, "-f", "$genres")
    assert nearest.stdout == "Techno\n"
    by_graph = beets.run(
        "similar", f"id:{new}", "--from", "id:..48", "--method", "dwa", "-n", 1, "-f", "$genres"
    )
    assert by_graph.stdout == "Techno\n"
    assert "song graph lacks the latest changes" in by_graph.stderr


def test_tables_from_a_newer_release_are_left_alone(beets):
    beets.sql("UPDATE soundalike_state SET value = 999 WHERE name = 'schema_version'")
    before = (beets.home / "library.db").read_bytes()
    assert "newer release" in beets.error("soundalike", "analyze")
    assert "newer release" in beets.error("soundalike", "serve", "--port", 0)
    assert (beets.home / "library.db").read_bytes() == before
