"""The values of a label, and which of them `tag` proposed, as it must not learn from those."""

from collections.abc import Mapping
from functools import cache

from ..names import plain
from ..track import first_value
from .database import Database, as_text
from .queries import field_sql


def values(db: Database, field: str) -> dict[int, tuple[str, bool]]:
    """Each analysed item's first value, and whether we proposed it."""
    sql, names = field_sql(field)
    rows = db.rows(
        f"""SELECT items.id, audio_key, items.added, {as_text(sql)} FROM {db.linked}
            JOIN soundalike_analyses a ON a.id = analysis_id""",
        *names,
    )
    proposed = db.rows("SELECT * FROM soundalike_proposals WHERE field = ?", field)
    # The audio key outlasts a fresh import, and the date added outlasts `beet replace`.
    ours = {(row[mark], plain(row["value"])) for row in proposed for mark in ("audio_key", "added")}
    found, key_of = {}, cache(plain)
    for item_id, audio_key, added, text in rows:
        value = first_value(text).strip()
        found[item_id] = value, not ours.isdisjoint((m, key_of(value)) for m in (audio_key, added))
    return found


def remember(db: Database, field: str, proposed: Mapping[int, str]) -> None:
    """`beet update` can copy a value to the rest of an album, so it is noted for those too."""
    sql, names = field_sql(field)
    with db.writing() as tx:
        tx.mutate_many(
            f"""REPLACE INTO soundalike_proposals SELECT audio_key, ?, ?, items.added FROM items
                JOIN soundalike_files f ON item_id = items.id
                JOIN soundalike_analyses a ON a.id = analysis_id
                WHERE (items.id = ? OR album_id = (SELECT album_id FROM items WHERE id = ?))
                    AND trim({as_text(sql)}) = ''
            """,
            [(field, value, item_id, item_id, *names) for item_id, value in proposed.items()],
        )
