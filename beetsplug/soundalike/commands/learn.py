"""`beet soundalike learn`."""

import optparse

from beets import ui

from ..library import collection, models
from ..library.database import Database
from ..library.learned import load
from ..library.sources.looking import Care
from . import reports


def run(db: Database, options: optparse.Values, args: list[str]) -> None:
    _, before = load(db, "taste", "weights")
    models.refit(db)
    learned = collection.StoredCollection(db, Care.REREAD)
    learned.prepare(graph=True)
    for line in [
        *reports.sources_read(db, learned.changes, examples=True),
        *reports.changes(learned.changes),
        *reports.taste(learned, before.get("weights")),
    ]:
        ui.print_(line)
