"""Keep up with what beets' own commands change. Each of those loads this, so it is light."""

from collections.abc import Set

from beets.library import Library

from ..settings import Settings
from ..store import cache, playlists, schema
from ..store.database import Database


def note_changed_tags(lib: Library, item_ids: Set[int] | None) -> None:
    """Outdate what was learned from tags. With no ids, any track may be new."""
    if schema.is_set_up(lib):
        db = schema.open_database(lib, Settings.read())
        with db.writing() as tx:
            cache.note_change(tx, "tags")
        if item_ids is None or item_ids:
            follow_saved_songs(db, item_ids)


def follow_saved_songs(db: Database, item_ids: Set[int] | None = None) -> None:
    for owner in playlists.owners(db):
        from ..playlists.matching import Matcher
        from ..playlists.saved.editing import SavedPlaylists

        SavedPlaylists(owner, Matcher(owner)).follow_library(item_ids)
