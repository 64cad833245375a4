"""A library of release 0.1.0 that takes several transactions to migrate."""

import random
import shutil
import time
from pathlib import Path

import pytest

from support.linux import linux_only

RELEASED = Path(__file__).parents[1] / "stored/schema-3/library.db"
ADDED = 9000
COLUMNS = {"shao": "features", "texture": "halves", "logan": "signature"}


@pytest.fixture
def released(empty):
    """With many more analyses, each of other bytes, and the newest of them pruned."""
    shutil.copy(RELEASED, empty.home)
    empty.sql(
        """WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < ?)
           INSERT INTO soundalike_analyses SELECT NULL, randomblob(16), '2/spread', i,
               randomblob(71), randomblob(320), randomblob(2100), randomblob(1248) FROM n""",
        ADDED,
    )
    empty.sql("DELETE FROM soundalike_analyses WHERE seconds = ?", ADDED)
    return empty


def as_released(beets):
    columns = ", ".join(COLUMNS.values())
    return beets.sql(
        f"SELECT id, audio_key, seconds, fingerprint, {columns} FROM soundalike_analyses ORDER BY 1"
    )


def as_migrated(beets):
    each = "(SELECT data FROM soundalike_descriptors WHERE analysis_id = id AND name = '{}')"
    columns = ", ".join(map(each.format, COLUMNS))
    return beets.sql(
        f"SELECT id, audio_key, seconds, fingerprint, {columns} FROM soundalike_analyses ORDER BY 1"
    )


def test_the_file_hardly_grows_and_no_id_is_given_out_again(released):
    path, last_id = released.home / "library.db", "SELECT seq FROM sqlite_sequence WHERE name = ?"
    size, before = path.stat().st_size, released.sql(last_id, "soundalike_analyses")
    released.run("soundalike", "prune", "--pretend")
    assert path.stat().st_size < 1.4 * size
    assert released.sql(last_id, "soundalike_analyses") == before


@linux_only
def test_a_migration_that_is_killed_again_and_again_loses_nothing(released):
    before, rng, left_at_kills = as_released(released), random.Random(0), []
    playlists = released.sql("SELECT * FROM soundalike_playlists")
    journal = released.home / "library.db-journal"
    has_work_left = "SELECT 1 FROM sqlite_master WHERE name = 'soundalike_unsplit'"

    def version():
        return released.sql("SELECT value FROM soundalike_state WHERE name = 'schema_version'")[0][
            0
        ]

    while version() == 3 or released.sql(has_work_left):
        process = released.start("soundalike", "prune", "--pretend")
        while process.poll() is None and not journal.exists():  # It is there during a write.
            time.sleep(0.001)
        time.sleep(rng.uniform(0, 0.03 * 1.3 ** len(left_at_kills)))
        process.kill()
        process.communicate()
        assert released.sql("PRAGMA integrity_check") == [("ok",)]
        journal.unlink(missing_ok=True)  # SQLite has rolled back what it could.
        midway = released.sql(has_work_left)
        left_at_kills.append(midway and released.sql("SELECT count(*) FROM soundalike_unsplit"))
    assert any(left_at_kills), "no kill came in the midst of the migration"
    assert as_migrated(released) == before
    now = released.sql("SELECT * FROM soundalike_playlists")
    assert now == [(*row, "default") for row in playlists]
    assert len(released.ids("similar", "id:1", "-n", 3, "--variety", 0)) == 3


def test_two_commands_can_migrate_at_once(released):
    (config := released.home / "config.yaml").write_text(
        config.read_text().replace('"timeout": 0.5', '"timeout": 60')
    )
    before = as_released(released)
    processes = [released.start("soundalike", "prune", "--pretend") for _ in range(2)]
    assert [process.communicate()[1][:12] for process in processes] == ["Would remove"] * 2
    assert as_migrated(released) == before
