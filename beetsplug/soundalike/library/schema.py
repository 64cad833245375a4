"""Our tables. The stored schema version is the number of migrations applied."""

READ_SOURCES_AGAIN = "UPDATE soundalike_sources SET revision = 'outdated'"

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

# `contents` is the JSON of `playlists.editing.Contents`. It comes last, as it is long.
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

# Release 0.1.0 keyed audio by three short runs of it: see `library.old_keys`.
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
    READ_SOURCES_AGAIN,  # To note their marks, and to match their entries anew.
)

MIGRATIONS = (CREATE_TABLES, ADD_PLAYLISTS, ADD_PROPOSALS, ADD_OLD_KEYS, ADD_RECEIPTS_AND_MARKS)
