"""What is shown of each analysis in the fields of `fields.FIELDS`."""

from collections.abc import Iterable, Sequence
from typing import Any

from . import fields
from .database import IN_LIST, Database, id_list


def outdated(db: Database, version: int) -> list[int]:
    """The analyses whose measures are missing, or of another version."""
    return db.integers(
        """SELECT id FROM soundalike_analyses a WHERE a.version = ? AND NOT EXISTS (
               SELECT 1 FROM soundalike_measures m WHERE analysis_id = id AND m.version = ?)""",
        *(db.excerpts, version),
    )


def write(db: Database, rows: Iterable[tuple[Any, ...]]) -> None:
    """Each row has an analysis' id, the version, and a value for each field."""
    with db.writing() as tx:
        tx.mutate_many("REPLACE INTO soundalike_measures VALUES (?, ?, ?, ?, ?, ?)", list(rows))


def of_items(db: Database, item_ids: Iterable[int]) -> dict[int, Sequence[object]]:
    """Each item's tempo, key and energy."""
    columns = fields.number_sql("tempo"), fields.sql("key"), fields.number_sql("energy")
    statement = f"SELECT id, {', '.join(columns)} FROM items WHERE id {IN_LIST}"
    return {row[0]: row[1:] for row in db.rows(statement, id_list(item_ids))}
