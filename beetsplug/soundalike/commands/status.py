"""`beet soundalike status`."""

import optparse
from collections import defaultdict

from beets import ui

from ..errors import RUN_ANALYZE
from ..library import files, items
from ..library.collection import StoredCollection
from ..library.database import Database
from ..library.files import State
from ..library.sources.looking import Care
from ..phrases import counted, one_line
from . import reports


def run(db: Database, options: optparse.Values, args: list[str]) -> None:
    found, tracks = files.unsettled(db)
    by_state = defaultdict(list)
    for file in found:
        # One that could not be read is tried again, but its reason is still news.
        unreadable = file.state is State.CHANGED and file.problem
        by_state[State.FAILED if unreadable else file.state].append(file)

    analysed = files.coverage(db).analysed
    ui.print_(f"Analysed: {analysed:,} of {counted(tracks, 'track')}")
    for state, heading in (
        (State.CHANGED, "Retagged, moved or replaced since, and due a quick check"),
        (State.NEW, "Not analysed yet"),
    ):
        if by_state[state]:
            ui.print_(f"{heading}: {len(by_state[state]):,} ({RUN_ANALYZE})")
    for state, heading in (State.FAILED, "Failed"), (State.MISSING, "Missing"):
        if by_state[state]:
            ui.print_(f"{heading}: {len(by_state[state]):,}")
            for file in by_state[state]:
                ui.print_(f"  {one_line(files.describe_problem(file))}")
    for text in db.settings.exclude:
        if not items.excluded_by(db, text):
            ui.print_(f"soundalike.exclude: no track matches {text}")
    if analysed:
        collection = StoredCollection(db, Care.EVERY_TRACK)
        for line in (*reports.sources_read(db, collection.changes), *reports.taste(collection)):
            ui.print_(line)
