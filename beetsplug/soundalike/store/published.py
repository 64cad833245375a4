"""What was sent to a Subsonic server, under each playlist's name."""

import json
from collections.abc import Sequence

from .database import Database

Entry = tuple[str, str]
"""A song's id and title, as the server has them."""

FORGET = "DELETE FROM soundalike_published WHERE listener = ? AND name = ?"


def under(db: Database, name: str) -> list[list[Entry]]:
    """There are several if a sync was cut off, and the server may have either."""
    texts = db.column(
        f"SELECT entries FROM soundalike_published WHERE {db.mine} AND name = ?", name
    )
    return [list(map(tuple, json.loads(text))) for text in texts]


def note(db: Database, name: str, entries: Sequence[Entry], *, only: bool = False) -> None:
    with db.writing() as tx:
        if only:
            tx.mutate(FORGET, [db.listener, name])
        tx.mutate(
            "INSERT INTO soundalike_published VALUES (?, ?, ?)",
            [name, json.dumps(entries), db.listener],
        )


def forget(db: Database, name: str) -> None:
    with db.writing() as tx:
        tx.mutate(FORGET, [db.listener, name])
