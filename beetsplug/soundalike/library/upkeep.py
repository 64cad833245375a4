"""Remove what the plugin no longer needs, or all that it has stored."""

import numpy as np

from ..errors import ConflictError
from . import files, models
from .database import HAS_ITEM, IN_LIST, Database, id_list, raise_revision
from .saved import store

DELETED_AT_ONCE = 2000
LENGTH_TOLERANCE = 2


def orphans(db: Database) -> list[int]:
    """The analyses that no item has, or may turn out to have. No file is looked at.

    An item that is not linked yet, as after a re-import or a read error, may be on a
    drive that is out of reach. It keeps any analysis of its length, or made at its path.
    Versions do not count: going back to an earlier `excerpts` setting finds them again.
    """
    unlinked = f"""FROM items WHERE NOT EXISTS (
        SELECT 1 FROM soundalike_files f WHERE {HAS_ITEM} AND size IS NOT NULL)"""
    rows = db.rows(
        f"""SELECT id, seconds FROM soundalike_analyses WHERE id NOT IN (
                SELECT analysis_id FROM soundalike_files f WHERE analysis_id AND (
                    EXISTS (SELECT 1 FROM items WHERE {HAS_ITEM})
                    OR path IN (SELECT CAST(path AS BLOB) {unlinked})))"""
    )
    lengths = np.sort(db.column(f"SELECT coalesce(length, 0) {unlinked}"))
    return [
        analysis_id
        for analysis_id, seconds in rows
        if not np.ptp(np.searchsorted(lengths, seconds + np.array([-1, 1]) * LENGTH_TOLERANCE))
    ]


def prune(db: Database, analysis_ids: list[int]) -> None:
    if files.any_analysed(db):
        models.refit(db)  # The model must lose their rows first.
    else:
        models.clear(db)
    for start in range(0, len(analysis_ids), DELETED_AT_ONCE):
        some = id_list(analysis_ids[start : start + DELETED_AT_ONCE])
        with db.writing() as tx:
            tx.mutate(
                f"""DELETE FROM soundalike_files AS f WHERE analysis_id {IN_LIST}
                    AND NOT EXISTS (SELECT 1 FROM items WHERE {HAS_ITEM})""",
                [some],
            )
            tx.mutate(
                f"""DELETE FROM soundalike_analyses AS a WHERE id {IN_LIST}
                    AND NOT EXISTS (SELECT 1 FROM soundalike_files WHERE analysis_id = a.id)""",
                [some],
            )
            raise_revision(tx, "files")
    with db.writing() as tx:
        tx.mutate(
            """DELETE FROM soundalike_old_keys WHERE coalesce(new_key, old_key) NOT IN (
                   SELECT audio_key FROM soundalike_analyses)"""
        )


def drop_tables(db: Database, playlists_revision: str) -> None:
    ours = "SELECT name FROM sqlite_master WHERE type = 'table' AND name GLOB 'soundalike_*'"
    with db.writing() as tx:
        if store.revision(db) != playlists_revision:
            raise ConflictError("a playlist was edited meanwhile: stop the page and try again")
        for table in db.column(ours):
            tx.mutate(f'DROP TABLE "{table}"')
