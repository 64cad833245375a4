"""`beet soundalike analyze`."""

import optparse
from collections.abc import Sequence
from threading import Event

from ..errors import SoundalikeError
from ..library import files, items, old_keys, updating
from ..library.database import Database
from ..library.files import File, State
from ..phrases import counted
from . import listed, tell
from .checks import refuse, user_path, within

KB_A_TRACK = 6
LARGE_RUN = 1000


def run(db: Database, options: optparse.Values, args: list[str]) -> None:
    if options.jobs is not None:
        db.settings = db.settings._replace(jobs=within("--jobs", options.jobs, 1))
    if options.scheduler:
        refuse(options, "--scheduler", "--jobs")
        path_map = [(user_path(here).absolute(), there) for here, there in options.path_map or []]
        db.settings = db.settings._replace(scheduler=options.scheduler, path_map=path_map)
    elif options.path_map:
        raise SoundalikeError("--path-map needs --scheduler")
    if db.is_empty():
        raise SoundalikeError("the library is empty: add music with `beet import`")
    analyse_items(db, items.required_ids(db, args) if args else None, retry=options.retry)


def analyse_items(
    db: Database,
    item_ids: Sequence[int] | None,
    *,
    retry: bool = False,
    known_only: bool = False,
    stop: Event | None = None,
) -> None:
    """Setting `stop` does in a thread what Ctrl-C does in a command.

    With `known_only`, files are linked to stored analyses and none is made.
    """
    if item_ids is None:
        renew_keys(db, stop)
        found, tracks = files.unsettled(db)
    else:
        found, tracks = files.survey(db, item_ids), 0
    wanted = {State.NEW, State.CHANGED, State.FAILED} if retry else {State.NEW, State.CHANGED}
    pending = [file for file in found if file.state in wanted]
    if pending:
        _analyse(db, pending, stop, known_only=known_only)
    if stop and stop.is_set():
        return
    updating.update(db)
    if missing := [files.describe_problem(f) for f in found if f.state is State.MISSING]:
        tell(listed(f"Could not find {counted(len(missing), 'file')}:", missing))
    # Counting again would slow a run that had nothing to do.
    analysed = tracks - sum(not file.analysis_id for file in found)
    if pending or not tracks:
        tracks, analysed, _ = files.coverage(db)
    tell(f"{analysed:,} of {counted(tracks, 'track')} ready.")


def renew_keys(db: Database, stop: Event | None = None) -> None:
    """Carry over what release 0.1.0 stored for the files that have not changed since."""
    old = old_keys.holders(db)
    if unchanged := [file for file in files.survey(db, old) if file.state is State.ANALYSED]:
        from ..library import jobs

        report = jobs.renew_keys(db, unchanged, old, stop)
        tell(f"Carried over the analyses of {counted(report.recognised, 'track')}.")


def _analyse(db: Database, pending: list[File], stop: Event | None, *, known_only: bool) -> None:
    from ..library import jobs  # Loads the decoder.

    if (new := sum(file.state is State.NEW for file in pending)) >= LARGE_RUN and not known_only:
        tell(f"This adds about {new * KB_A_TRACK // 1000:,} MB to the library file.")
    try:
        report = jobs.analyse(db, pending, stop, known_only=known_only)
    except KeyboardInterrupt:
        tell("Stopped. What was done is saved: `beet soundalike analyze` goes on from here.")
        raise
    if stop and stop.is_set():
        return
    analysed, failed = report.analysed, [files.describe_problem(f) for f in report.failed]
    also = f", and recognised {report.recognised:,} from before" if report.recognised else ""
    tell(f"Analysed {counted(analysed, 'track')}{also}.")
    if failed:
        tell(listed(f"Skipped {counted(len(failed), 'file')}:", sorted(failed)))
