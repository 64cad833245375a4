"""What each request did, so that one whose answer was lost can be sent again safely."""

import msgspec
from beets.dbcore.db import Transaction

from ...playlists.editing import AnyEdit, Edit
from ..database import Database

MOST_KEPT = 1000


def write(tx: Transaction, token: str, playlist_id: int, undo: Edit | None = None) -> None:
    """With no `undo`, the request made the playlist."""
    if token:
        edit = msgspec.json.encode(undo) if undo else None
        row = tx.mutate(
            "INSERT INTO soundalike_receipts VALUES (?, ?, ?)", [token, playlist_id, edit]
        )
        tx.mutate("DELETE FROM soundalike_receipts WHERE rowid <= ? - ?", [row, MOST_KEPT])


def playlist_made(db: Database, token: str) -> int | None:
    made = "SELECT playlist_id FROM soundalike_receipts WHERE token = ? AND undo IS NULL"
    return next(iter(db.column(made, token)), None)


def undo_given(db: Database, token: str, playlist_id: int) -> Edit | None:
    given = """SELECT undo FROM soundalike_receipts
        WHERE token = ? AND playlist_id = ? AND undo IS NOT NULL"""
    found = db.column(given, token, playlist_id)
    return msgspec.json.decode(found[0], type=AnyEdit) if found else None
