"""Stored models, as the library shrinks and grows."""

from beetsplug.soundalike.engine.lessons import QUICK_TRACKS

from support.audio import song


def test_refits_do_not_pile_up(beets):
    for last in (48, 47, 46):
        beets.run("remove", "-f", f"id:{last}")
        beets.analyze()
    assert beets.sql("SELECT fitted_tracks FROM soundalike_models") == [(46,), (45,)]
    assert beets.sql("SELECT count(DISTINCT model_id) FROM soundalike_arrays") == [(2,)]


def test_a_large_library_takes_new_tracks_without_a_refit(beets):
    copies = QUICK_TRACKS
    beets.sql(
        """WITH RECURSIVE n(i) AS (SELECT 100 UNION SELECT i + 1 FROM n LIMIT ?)
           INSERT INTO soundalike_analyses SELECT i, randomblob(16), version, seconds, fingerprint
           FROM n JOIN soundalike_analyses ON id = i % 48 + 1""",
        copies,
    )
    beets.sql(
        """INSERT INTO soundalike_descriptors SELECT id, name, d.version, data
           FROM soundalike_analyses JOIN soundalike_descriptors d ON analysis_id = id % 48 + 1
           WHERE id > 99"""
    )
    beets.sql(
        "INSERT INTO items (id, path) SELECT id, audio_key FROM soundalike_analyses WHERE id > 99"
    )
    beets.sql("UPDATE items SET path = CAST(id AS BLOB) WHERE id > 99")
    beets.sql(
        """INSERT INTO soundalike_files SELECT id, CAST(id AS BLOB), 0, 0, 0,
               (SELECT version FROM soundalike_files WHERE item_id = 1), id, NULL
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
