"""Carry over the analyses of release 0.1.0, whose keys could not tell all recordings apart.

Such an analysis keeps its old key until a file is found to hold its audio. It then takes that
file's key, and `soundalike_old_keys` notes this for the saved playlists that know the old one.
"""

from collections.abc import Iterable

import numpy as np
from beets.dbcore.db import Transaction

from ..audio import traces
from ..audio.descriptors import DESCRIPTORS, SHAO
from .database import OF_KEY, Database, has_descriptor

KEYS_A_QUERY = 500
# A cross join makes SQLite start from these few rows, and not read every analysis.
WAITING = """soundalike_old_keys CROSS JOIN soundalike_analyses a
    ON audio_key = old_key AND new_key IS NULL"""
MEAN_RMS = f"substr(data, {4 * list(SHAO.columns).index('rms_mean') + 1}, 4)"


def holders(db: Database) -> dict[int, bytes]:
    """Each item whose analysis still has an old key, with that key."""
    rows = db.rows(
        f"""SELECT item_id, old_key FROM {WAITING}
            CROSS JOIN soundalike_files f ON analysis_id = a.id CROSS JOIN items ON {db.link}"""
    )
    return dict(map(tuple, rows))


def waiting_traces(db: Database) -> bytes:
    """What a worker needs to recognise the audio of the analyses that still have old keys.

    One that lacks a needed descriptor is of no use, as a file that is recognised is not measured.
    """
    complete = " AND ".join(has_descriptor(one) for one in DESCRIPTORS if one.needed)
    rows = db.rows(
        f"""SELECT seconds, {MEAN_RMS}, fingerprint, old_key FROM {WAITING}
            CROSS JOIN soundalike_descriptors ON analysis_id = a.id AND name = ?
            WHERE a.version = ? AND {complete}""",
        *(SHAO.name, db.excerpts),
    )
    listed = [(seconds, np.frombuffer(rms, "<f4")[0], *rest) for seconds, rms, *rest in rows]
    return np.array(listed, traces.TRACE).tobytes()


def successors(db: Database, keys: Iterable[bytes]) -> dict[bytes, bytes]:
    """The new key of each of these that is an old one and has been replaced."""
    wanted = list(set(keys))
    batches = [
        wanted[start : start + KEYS_A_QUERY] for start in range(0, len(wanted), KEYS_A_QUERY)
    ]
    statement = "SELECT * FROM soundalike_old_keys WHERE new_key NOT NULL AND old_key IN ({})"
    return {
        old: new
        for some in batches
        for old, new in db.rows(statement.format(", ".join("?" * len(some))), *some)
    }


def replace(db: Database, tx: Transaction, old_key: bytes, key: bytes) -> None:
    """See to it that `key` has the analysis which was made under `old_key`."""
    has_one = "SELECT 1 FROM soundalike_analyses WHERE audio_key = ? AND version = ?"
    if db.rows(has_one, key, db.excerpts):
        return
    tx.mutate(f"DELETE FROM soundalike_descriptors WHERE analysis_id = {OF_KEY}", [key])
    if taken := successors(db, [old_key]):
        # Another file sounds the same in every excerpt, so its values are right for both.
        for statement in (
            """REPLACE INTO soundalike_analyses SELECT NULL, ?, version, seconds, fingerprint
               FROM soundalike_analyses WHERE audio_key = ?""",
            f"""INSERT INTO soundalike_descriptors SELECT {OF_KEY}, name, version, data
                FROM soundalike_descriptors WHERE analysis_id = {OF_KEY}""",
        ):
            tx.mutate(statement, [key, taken[old_key]])
        return
    # Any other file that has this analysis must now show that it holds the same audio.
    tx.mutate(f"UPDATE soundalike_files SET size = NULL WHERE analysis_id = {OF_KEY}", [old_key])
    for statement in (
        "UPDATE OR REPLACE soundalike_analyses SET audio_key = ? WHERE audio_key = ?",
        "UPDATE OR REPLACE soundalike_proposals SET audio_key = ? WHERE audio_key = ?",
        "UPDATE soundalike_old_keys SET new_key = ? WHERE old_key = ?",
    ):
        tx.mutate(statement, [key, old_key])


def forget_unused(db: Database) -> None:
    with db.writing() as tx:
        tx.mutate(
            """DELETE FROM soundalike_old_keys WHERE coalesce(new_key, old_key) NOT IN (
                   SELECT audio_key FROM soundalike_analyses)"""
        )
