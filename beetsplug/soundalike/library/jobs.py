"""Run an analysis, saving as it goes."""

import time
from collections.abc import Callable, Sequence
from contextlib import closing, suppress

from ..errors import LibraryBusyError
from . import analyses, workers
from .analyses import Outcome
from .database import Database
from .files import File

SAVE_EVERY_SECONDS = 1
MOST_UNSAVED = 2000


def analyse(
    db: Database, files: Sequence[File], on_outcome: Callable[[Outcome], object] = id
) -> None:
    """Link each file to its analysis, making one only for audio that has none."""
    unsaved: list[Outcome] = []
    saved_at = time.monotonic()
    outcomes = workers.analyse_all(files, analyses.known_keys(db), db.settings)
    try:
        with closing(outcomes):
            for done in outcomes:
                unsaved += done
                for outcome in done:
                    on_outcome(outcome)
                if time.monotonic() - saved_at > SAVE_EVERY_SECONDS:
                    # A long run outlasts another program's lock by saving later.
                    bearable = [LibraryBusyError] if len(unsaved) < MOST_UNSAVED else []
                    with suppress(*bearable):
                        analyses.save(db, unsaved)
                        unsaved.clear()
                    saved_at = time.monotonic()
    finally:
        analyses.save(db, unsaved)
