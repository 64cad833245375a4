"""Store what is now known of each saved song, for the day that its item is replaced."""

from collections.abc import Set
from contextlib import suppress

from ...errors import NotFoundError
from ..database import Database
from ..finder import Finder
from . import changes, store


def follow_library(db: Database, changed_ids: Set[int] | None = None) -> None:
    """Given the items that have changed, look only at the playlists that hold one."""
    finder = Finder(db)
    for summary in store.summaries(db):
        with suppress(NotFoundError):  # Deleted just now.
            if changed_ids is None or _holds_any(db, summary.id, changed_ids):
                changes.change(db, summary.id, finder, lambda _: None)


def _holds_any(db: Database, playlist_id: int, item_ids: Set[int]) -> bool:
    return any(m.song.item_id in item_ids for m in store.load(db, playlist_id).contents.members)
