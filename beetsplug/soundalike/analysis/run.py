"""Run an analysis, saving as it goes."""

import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing, suppress
from threading import Event

from tqdm import tqdm

from ..audio.analyse import analyse_file, identify_file, recognise_file
from ..audio.descriptors import MUSICNN
from ..errors import LibraryBusyError
from ..store import analyses
from ..store.analyses import Outcome
from ..store.database import Database
from ..store.files import File, State
from . import Report, weights
from .workers import Workers

SAVE_EVERY_SECONDS = 1
MOST_UNSAVED = 2000


def analyse(
    db: Database,
    files: Sequence[File],
    workers: Workers,
    stop: Event | None = None,
    *,
    known_only: bool = False,
) -> Report:
    """Link each file to its analysis. Unless `known_only`, measure what is not stored yet."""
    task = recognise_file if known_only else analyse_file
    stored = analyses.stored(db)
    if not known_only and (found := weights.load(db.settings)):
        stored = stored._replace(weights=((MUSICNN.name, found),))
    with closing(workers.hear(task, files, stored)) as batches:
        return _save(db, batches, len(files), stop, with_problems=not known_only)


def renew_keys(
    db: Database,
    files: Sequence[File],
    old: Mapping[int, bytes],
    workers: Workers,
    stop: Event | None = None,
) -> Report:
    """Give new keys to the analyses of unchanged files, whose old ones are by item id."""
    with closing(workers.hear(identify_file, files)) as batches:
        paired = ([o._replace(old_key=old[o.file.item_id]) for o in done] for done in batches)
        return _save(db, paired, len(files), stop, with_problems=False)


def _save(
    db: Database,
    batches: Iterable[list[Outcome]],
    total: int,
    stop: Event | None,
    *,
    with_problems: bool,
) -> Report:
    report = Report()
    unsaved: list[Outcome] = []
    saved_at = time.monotonic()
    # The bar shows only on a terminal.
    bar = tqdm(
        desc="Analysing",
        total=total,
        unit=" tracks",
        smoothing=0.02,
        leave=False,
        disable=None,
    )
    try:
        with bar:
            for done in batches:
                bar.update(len(done))
                done = [outcome for outcome in done if outcome.key or with_problems]
                # A file that only lacked a descriptor keeps its analysis, whatever went wrong.
                unsaved += [o for o in done if o.key or o.file.state is not State.ANALYSED]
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
