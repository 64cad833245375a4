"""Our tables. The stored schema version is the number of migrations applied."""

from collections.abc import Sequence
from typing import NamedTuple

from beets.dbcore.db import Transaction
from beets.library import Library

from ..errors import SoundalikeError, using_library
from ..settings import Settings
from .database import Database

CREATE_TABLES = (
    "CREATE TABLE soundalike_state (name TEXT PRIMARY KEY, value INTEGER NOT NULL)",
    "INSERT INTO soundalike_state VALUES ('schema_version', 0), "
    "('files_revision', 0), ('tags_revision', 0)",
    # Keyed by content, since beets reuses item ids and changes them on re-import.
    """CREATE TABLE soundalike_analyses (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        audio_key BLOB NOT NULL UNIQUE,
        version TEXT NOT NULL,
        seconds REAL NOT NULL,
        fingerprint BLOB NOT NULL,
        features BLOB NOT NULL,
        halves BLOB NOT NULL,
        signature BLOB NOT NULL
    )""",
    # What was found in an item's file. It holds while path, size and mtime do.
    """CREATE TABLE soundalike_files (
        item_id INTEGER PRIMARY KEY,
        path BLOB NOT NULL,
        added REAL,
        size INTEGER,
        mtime_ns INTEGER,
        version TEXT NOT NULL,
        analysis_id INTEGER,
        problem TEXT
    )""",
    "CREATE INDEX soundalike_files_by_analysis ON soundalike_files (analysis_id)",
    # A model is in use once it has parts. The newest such model is the current one.
    """CREATE TABLE soundalike_models (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        version TEXT NOT NULL,
        fitted_tracks INTEGER NOT NULL,
        parts INTEGER NOT NULL DEFAULT 0,
        files_revision INTEGER
    )""",
    # Part 0 holds what was fitted, and each later part some tracks. Data is .npy.
    """CREATE TABLE soundalike_arrays (
        model_id INTEGER NOT NULL,
        name TEXT NOT NULL,
        part INTEGER NOT NULL,
        data BLOB NOT NULL,
        PRIMARY KEY (model_id, name, part)
    )""",
    # What each playlist or history file said when it was last read: see `Source`.
    """CREATE TABLE soundalike_sources (
        path BLOB PRIMARY KEY,
        is_history INTEGER NOT NULL,
        stamp TEXT NOT NULL,
        revision TEXT NOT NULL,
        read_at REAL NOT NULL,
        entries INTEGER NOT NULL,
        lists TEXT NOT NULL,
        unmatched INTEGER NOT NULL,
        examples TEXT NOT NULL,
        unanalysed INTEGER NOT NULL,
        suggested INTEGER NOT NULL,
        skipped TEXT NOT NULL
    )""",
    # The arrays of the taste and of the song graph. `basis` names what they came from.
    """CREATE TABLE soundalike_learned (
        kind TEXT NOT NULL,
        name TEXT NOT NULL,
        basis TEXT NOT NULL,
        data BLOB NOT NULL,
        PRIMARY KEY (kind, name)
    )""",
)

# `contents` is the JSON of `playlists.contents.Contents`. It comes last, as it is long.
ADD_PLAYLISTS = (
    """CREATE TABLE soundalike_playlists (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        name TEXT NOT NULL DEFAULT '',
        revision INTEGER NOT NULL DEFAULT 0,
        edited_at REAL NOT NULL DEFAULT 0,
        deleted_at REAL,
        tracks INTEGER,
        length REAL,
        file BLOB,
        file_digest TEXT,
        unsaved INTEGER,
        only_opened INTEGER,
        contents BLOB
    )""",
)

# The labels that `tag` has set, which it must not learn from.
ADD_PROPOSALS = (
    """CREATE TABLE soundalike_proposals (
        audio_key BLOB NOT NULL,
        field TEXT NOT NULL,
        value TEXT NOT NULL,
        added REAL,
        PRIMARY KEY (audio_key, field, value)
    )""",
)

# Release 0.1.0 ends here. It keyed audio by three short runs of it: see `old_keys`.
ADD_OLD_KEYS = (
    "CREATE TABLE soundalike_old_keys (old_key BLOB PRIMARY KEY, new_key BLOB) WITHOUT ROWID",
    "INSERT INTO soundalike_old_keys SELECT audio_key, NULL FROM soundalike_analyses",
    # Files that shared an analysis may hold different audio, so each is due a check.
    """UPDATE soundalike_files SET size = NULL WHERE analysis_id IN (
        SELECT analysis_id FROM soundalike_files GROUP BY 1 HAVING count(*) > 1)""",
)

ADD_RECEIPTS_AND_MARKS = (
    # The latest requests that came with a token. `undo` is the JSON of an edit.
    """CREATE TABLE soundalike_receipts (
        token TEXT NOT NULL,
        playlist_id INTEGER NOT NULL,
        undo BLOB
    )""",
    # Which entries of a playlist file are our suggestions: see `Marks`.
    """CREATE TABLE soundalike_marks (
        path BLOB PRIMARY KEY,
        seen_at REAL NOT NULL,
        digest TEXT NOT NULL,
        item_ids TEXT NOT NULL,
        songs TEXT NOT NULL
    )""",
)

# A source gets columns for what its path, stamp and reason used to imply. All are read again.
TYPE_SOURCES = (
    "ALTER TABLE soundalike_sources RENAME TO soundalike_untyped",
    """CREATE TABLE soundalike_sources (
        name BLOB PRIMARY KEY,
        kind TEXT NOT NULL,
        stamp TEXT NOT NULL,
        versions TEXT NOT NULL,
        read_at REAL NOT NULL,
        title TEXT NOT NULL,
        entries INTEGER NOT NULL,
        lists TEXT NOT NULL,
        unmatched INTEGER NOT NULL,
        examples TEXT NOT NULL,
        unanalysed INTEGER NOT NULL,
        suggested INTEGER NOT NULL,
        skipped TEXT NOT NULL,
        is_generated INTEGER NOT NULL
    )""",
    """INSERT INTO soundalike_sources SELECT path,
           CASE WHEN is_history THEN 'history'
               WHEN CAST(path AS TEXT) GLOB 'saved playlist *' THEN 'saved' ELSE 'file' END,
           rtrim(rtrim(stamp, '0123456789'), '/'), '', read_at, '', entries, lists, unmatched,
           examples, unanalysed, suggested, skipped, skipped GLOB '* writes it'
       FROM soundalike_untyped""",
    "DROP TABLE soundalike_untyped",
)

# `basis` becomes the JSON of `cache.Versions`. The graph, which is slow to build, still holds.
_BASIS_PARTS = """'["' || replace(basis, '/', '","') || '"]'"""
TYPE_VERSIONS = (
    "UPDATE soundalike_learned SET basis = '{}' WHERE kind != 'graph'",
    f"""UPDATE soundalike_learned SET basis = json_object(
            'code', 2,
            'model', CAST(json_extract({_BASIS_PARTS}, '$[1]') AS INTEGER),
            'parts', CAST(json_extract({_BASIS_PARTS}, '$[2]') AS INTEGER),
            'weights', json_extract({_BASIS_PARTS}, '$[3]'))
        WHERE kind = 'graph'""",
)

ADD_DESCRIPTORS = (
    "ALTER TABLE soundalike_analyses RENAME TO soundalike_unsplit",
    # `version` names the excerpts, which all of an analysis' descriptors were made from.
    """CREATE TABLE soundalike_analyses (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        audio_key BLOB NOT NULL UNIQUE,
        version TEXT NOT NULL,
        seconds REAL NOT NULL,
        fingerprint BLOB NOT NULL
    )""",
    # Stored lists and models may name pruned analyses, so no id may be given out again.
    "UPDATE sqlite_sequence SET name = 'soundalike_analyses' WHERE name = 'soundalike_unsplit'",
    """INSERT INTO soundalike_analyses
       SELECT id, audio_key, version, seconds, fingerprint FROM soundalike_unsplit""",
    """CREATE TABLE soundalike_descriptors (
        analysis_id INTEGER NOT NULL,
        name TEXT NOT NULL,
        version INTEGER NOT NULL,
        data BLOB NOT NULL,
        PRIMARY KEY (analysis_id, name, version)
    )""",
    "UPDATE soundalike_files SET version = version || '/logan1/shao1/texture1'",
    "UPDATE soundalike_models SET version = version || '/logan1/shao1/texture1'",
)

# A few at a time, so that each round fills the pages that the last has freed.
_NEXT_FEW = "SELECT id FROM soundalike_unsplit ORDER BY id LIMIT 2000"
MOVE_DESCRIPTORS = (
    f"""INSERT INTO soundalike_descriptors
        SELECT id, name, 1,
            CASE name WHEN 'shao' THEN features WHEN 'texture' THEN halves ELSE signature END
        FROM soundalike_unsplit
        CROSS JOIN (SELECT 'shao' AS name UNION ALL SELECT 'texture' UNION ALL SELECT 'logan')
        WHERE id IN ({_NEXT_FEW})""",
    f"DELETE FROM soundalike_unsplit WHERE id IN ({_NEXT_FEW})",
)

# What `store.fields` shows of each analysis. It is worked out from the descriptors.
ADD_MEASURES = (
    """CREATE TABLE soundalike_measures (
        analysis_id INTEGER PRIMARY KEY,
        version INTEGER NOT NULL,
        tempo INTEGER,
        key TEXT,
        energy REAL,
        sounds TEXT
    )""",
)

# What each source, or the page, knows of the listening to a recording: see `Plays`.
ADD_PLAYS = (
    """CREATE TABLE soundalike_plays (
        source BLOB NOT NULL,
        analysis_id INTEGER NOT NULL,
        plays INTEGER NOT NULL,
        skips INTEGER NOT NULL,
        last_played REAL NOT NULL,
        rating REAL,
        PRIMARY KEY (source, analysis_id)
    ) WITHOUT ROWID""",
    "UPDATE soundalike_sources SET versions = '' WHERE kind = 'history'",
)

# What a Subsonic server held at the last sync: see `store.songs`.
ADD_SERVER = (
    """CREATE TABLE soundalike_songs (
        id TEXT PRIMARY KEY,
        item_id INTEGER NOT NULL,
        added REAL NOT NULL,
        evidence INTEGER NOT NULL,
        title TEXT NOT NULL,
        artist TEXT NOT NULL,
        artist_id TEXT NOT NULL,
        album_id TEXT NOT NULL,
        parent TEXT NOT NULL
    ) WITHOUT ROWID""",
    "CREATE INDEX soundalike_songs_by_item ON soundalike_songs (item_id)",
    """CREATE TABLE soundalike_server_lists (
        name BLOB PRIMARY KEY,
        kind TEXT NOT NULL,
        id TEXT NOT NULL,
        stamp TEXT NOT NULL,
        contents TEXT NOT NULL
    )""",
    "CREATE TABLE soundalike_published (name TEXT NOT NULL, entries TEXT NOT NULL)",
)


def _by_listener(table: str, columns: str, key: str, options: str = "") -> list[str]:
    """Give a table's rows to the default listener. SQLite cannot change a primary key in place."""
    return [
        f"ALTER TABLE soundalike_{table} RENAME TO soundalike_shared",
        f"""CREATE TABLE soundalike_{table} (
            listener TEXT NOT NULL, {columns}, PRIMARY KEY (listener, {key})) {options}""",
        f"INSERT INTO soundalike_{table} SELECT 'default', * FROM soundalike_shared",
        "DROP TABLE soundalike_shared",
    ]


ADD_LISTENERS = (
    *_by_listener(
        "sources",
        """name BLOB NOT NULL, kind TEXT NOT NULL, stamp TEXT NOT NULL, versions TEXT NOT NULL,
           read_at REAL NOT NULL, title TEXT NOT NULL, entries INTEGER NOT NULL,
           lists TEXT NOT NULL, unmatched INTEGER NOT NULL, examples TEXT NOT NULL,
           unanalysed INTEGER NOT NULL, suggested INTEGER NOT NULL, skipped TEXT NOT NULL,
           is_generated INTEGER NOT NULL""",
        "name",
    ),
    *_by_listener(
        "plays",
        """source BLOB NOT NULL, analysis_id INTEGER NOT NULL, plays INTEGER NOT NULL,
           skips INTEGER NOT NULL, last_played REAL NOT NULL, rating REAL""",
        "source, analysis_id",
        "WITHOUT ROWID",
    ),
    *_by_listener(
        "server_lists",
        """name BLOB NOT NULL, kind TEXT NOT NULL, id TEXT NOT NULL, stamp TEXT NOT NULL,
           contents TEXT NOT NULL""",
        "name",
    ),
    *(
        f"ALTER TABLE soundalike_{table} ADD COLUMN listener TEXT NOT NULL DEFAULT 'default'"
        for table in ("playlists", "published")
    ),
    # Without it, finding a listener's playlists would read through the contents of all.
    "CREATE INDEX soundalike_playlists_by_listener ON soundalike_playlists (listener)",
)

# The rounds of the blind test: see `store.trials`.
ADD_TRIALS = (
    """CREATE TABLE soundalike_trials (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        listener TEXT NOT NULL,
        lists TEXT NOT NULL,
        best TEXT,
        fitting TEXT
    )""",
)


class Migration(NamedTuple):
    statements: Sequence[str]
    work_left: str = ""
    """While this query finds a row, the statements are run again, in a new transaction."""


MIGRATIONS = (
    Migration(CREATE_TABLES),
    Migration(ADD_PLAYLISTS),
    Migration(ADD_PROPOSALS),
    Migration(ADD_OLD_KEYS),
    Migration(ADD_RECEIPTS_AND_MARKS),
    Migration(TYPE_SOURCES),
    Migration(TYPE_VERSIONS),
    Migration(ADD_DESCRIPTORS),
    Migration(MOVE_DESCRIPTORS, work_left="SELECT 1 FROM soundalike_unsplit LIMIT 1"),
    Migration(["DROP TABLE soundalike_unsplit"]),
    Migration(ADD_MEASURES),
    Migration(ADD_PLAYS),
    Migration(ADD_SERVER),
    Migration(ADD_LISTENERS),
    Migration(ADD_TRIALS),
)


def open_database(lib: Library, settings: Settings) -> Database:
    """Create or migrate our tables. A migration that was cut off goes on where it stopped."""
    db = Database(lib, settings)
    while _version(db) < len(MIGRATIONS):
        with db.writing() as tx:
            version = _version(db)  # Again under the lock, as another process may have come first.
            for statements, work_left in MIGRATIONS[version:]:
                for statement in statements:
                    tx.mutate(statement)
                if work_left and tx.query(work_left):
                    break
                version += 1
            tx.mutate("REPLACE INTO soundalike_state VALUES ('schema_version', ?)", [version])
    return db


def is_set_up(lib: Library) -> bool:
    with using_library(), lib.transaction() as tx:
        return bool(tx.query("SELECT 1 FROM sqlite_master WHERE name = 'soundalike_state'"))


def drop_tables(tx: Transaction) -> None:
    ours = "SELECT name FROM sqlite_master WHERE type = 'table' AND name GLOB 'soundalike_*'"
    for (table,) in tx.query(ours):
        tx.mutate(f'DROP TABLE "{table}"')


def _version(db: Database) -> int:
    if not is_set_up(db.lib):
        return 0
    (version,) = db.column("SELECT value FROM soundalike_state WHERE name = 'schema_version'")
    if version > len(MIGRATIONS):
        raise SoundalikeError(
            "a newer release of beets-soundalike has used this library: upgrade the plugin"
        )
    return int(version)
