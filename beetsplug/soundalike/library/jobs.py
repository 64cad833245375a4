"""Run an analysis, saving as it goes."""

import time
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from threading import Event

from tqdm import tqdm

from ..errors import LibraryBusyError
from . import analyses
from .analyses import Outcome
from .database import Database
from .files import File
from .workers import running

SAVE_EVERY_SECONDS = 1
MOST_UNSAVED = 2000


@dataclass
class Report:
    analysed: int = 0
    recognised: int = 0
    failed: list[File] = field(default_factory=list)


def analyse(
    db: Database, files: Sequence[File], stop: Event | None = None, *, known_only: bool = False
) -> Report:
    """Link each file to its analysis, making one only for audio that has none."""
    report = Report()
    unsaved: list[Outcome] = []
    saved_at = time.monotonic()
    known = analyses.known_keys(db)
    # The bar shows only on a terminal.
    bar = tqdm(
        desc="Analysing",
        total=len(files),
        unit=" tracks",
        smoothing=0.02,
        leave=False,
        disable=None,
    )
    outcomes = running.analyse_all(files, None if known_only else known, db.settings)
    try:
        with bar, closing(outcomes):
            for done in outcomes:
                bar.update(len(done))
                done = [outcome for outcome in done if not known_only or outcome.key in known]
                unsaved += done
                report.recognised += sum(bool(o.key and not o.analysis) for o in done)
                report.analysed += sum(outcome.analysis is not None for outcome in done)
                report.failed += [o.file._replace(problem=o.problem) for o in done if o.problem]
                if stop and stop.is_set():
                    break
                if time.monotonic() - saved_at > SAVE_EVERY_SECONDS:
                    # A long run outlasts another program's lock by saving later.
                    bearable = [LibraryBusyError] if len(unsaved) < MOST_UNSAVED else []
                    with suppress(*bearable):
                        analyses.save(db, unsaved)
                        unsaved.clear()
                    saved_at = time.monotonic()
    finally:
        analyses.save(db, unsaved)
    return report
