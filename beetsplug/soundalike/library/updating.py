"""After an analysis, bring up to date all that a query would otherwise wait for."""

from zlib import crc32

from ..model import row_count
from . import files, learned, models
from .collection import QUICK_TRACKS, StoredCollection
from .database import Database
from .sources.looking import Care


def update(db: Database) -> None:
    (tracks,) = db.column("SELECT count(*) FROM items")
    mark = crc32(f"{db.revision()}/{db.version}/{tracks}".encode())
    changed = db.column("SELECT value FROM soundalike_state WHERE name = 'updated_at'") != [mark]
    if changed:
        from .saved import following  # An unchanged library is spared loading this.

        models.update(db)
        following.follow_library(db)
    if files.any_analysed(db):
        collection = StoredCollection(db, Care.EVERY_TRACK if changed else Care.EVERY_FOLDER)
        # A query builds a small graph quickly. A large one is kept only for those who use it.
        large = row_count(collection.model) > QUICK_TRACKS
        collection.prepare(graph=large and bool(learned.basis(db, "graph")))
    if changed:
        with db.writing() as tx:
            tx.mutate("REPLACE INTO soundalike_state VALUES ('updated_at', ?)", [mark])
