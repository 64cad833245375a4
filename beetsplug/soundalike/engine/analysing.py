"""Analyse what needs it, and bring up to date all that a query would otherwise wait for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING

from ..analysis import Cluster, Report
from ..audio import Descriptor
from ..audio.descriptors import DESCRIPTORS, MUSICNN
from ..errors import SoundalikeError
from ..phrases import counted, listed, shown
from ..sources.updating import Care
from ..store import analyses, cache, files, models, old_keys, tracks
from ..store.database import Database
from ..store.files import File, State
from . import fitting, measuring, snapshot
from .following import follow_saved_songs

if TYPE_CHECKING:
    from ..analysis.workers import Workers

KB_A_TRACK = 7
LARGE_RUN = 1000


@dataclass(frozen=True)
class Analyser:
    db: Database
    notify: Callable[[str], None]
    stop: Event
    """Setting it does in a thread what Ctrl-C does in a command."""
    jobs: int | None = None
    cluster: Cluster | None = None
    download: bool = False

    def analyse(
        self, item_ids: Sequence[int] | None, *, retry: bool = False, known_only: bool = False
    ) -> Report:
        """With `known_only`, files are linked to stored analyses and none is made."""
        db = self.db
        if not known_only:
            self.renew_keys(item_ids)
        found, count = files.unsettled(db) if item_ids is None else (files.survey(db, item_ids), 0)
        wanted = {State.NEW, State.CHANGED, State.FAILED} if retry else {State.NEW, State.CHANGED}
        pending = [file for file in found if file.state in wanted]
        if known_only:
            report = self._run(pending, known_only=True) if pending else Report()
        else:
            report = self._measure(pending, item_ids)
        if self.stop.is_set():
            return report
        _catch_up(db)
        report.missing = [file for file in found if file.state is State.MISSING]
        self._list("Could not find", report.missing)
        if pending or not count:
            report.tracks, report.ready, _ = files.coverage(db)
        else:  # Counting again would slow a run that had nothing to do.
            report.tracks, report.ready = count, count - sum(not file.analysis_id for file in found)
        self.notify(f"{report.ready:,} of {counted(report.tracks, 'track')} ready.")
        return report

    def renew_keys(self, item_ids: Sequence[int] | None = None) -> None:
        """Carry over what release 0.1.0 stored for the files that have not changed since."""
        old = old_keys.holders(self.db)
        found = files.survey(self.db, old if item_ids is None else old.keys() & item_ids)
        if unchanged := [file for file in found if file.state is State.ANALYSED]:
            from ..analysis import run

            report = run.renew_keys(self.db, unchanged, old, self._workers(), self.stop)
            self.notify(f"Carried over the analyses of {counted(report.recognised, 'track')}.")

    def _measure(self, pending: list[File], item_ids: Sequence[int] | None) -> Report:
        """Analyse what is pending, then add to older analyses the descriptors that they lack."""
        db = self.db
        optional = [one for one in DESCRIPTORS if not one.needed and not one.has_weights]
        wants_weights = db.settings.musicnn and (pending or _lacking(db, [MUSICNN], item_ids))
        if wants_weights and self._has_weights():
            optional.append(MUSICNN)
        report = self._run(pending) if pending else Report()
        if not self.stop.is_set() and (incomplete := _lacking(db, optional, item_ids)):
            added = self._run(incomplete, verb="Added to the analyses of")
            report.analysed += added.analysed
            report.failed += added.failed
        return report

    def _has_weights(self) -> bool:
        from ..analysis import weights

        settings = self.db.settings
        if (found := bool(weights.load(settings))) or not self.download:
            return found
        if isinstance(settings.musicnn, Path):
            raise SoundalikeError(
                f"soundalike.musicnn: {shown(settings.musicnn)} holds no intact {weights.WHEEL}: "
                "put it there, or set `musicnn: yes`"
            )
        self.notify(f"Downloading {weights.CREDIT} (29 MB). This is done once.")
        try:
            weights.fetch()
        except SoundalikeError as error:
            self.notify(
                f"Going on without MusiCNN: {error}. Run this again when you are online, "
                "or set `musicnn: no`."
            )
            return False
        return True

    def _run(
        self, pending: list[File], *, known_only: bool = False, verb: str = "Analysed"
    ) -> Report:
        from ..analysis import run

        new = sum(file.state is State.NEW for file in pending)
        if new >= LARGE_RUN and not known_only:
            self.notify(f"This adds about {new * KB_A_TRACK // 1000:,} MB to the library file.")
        try:
            report = run.analyse(
                self.db, pending, self._workers(), self.stop, known_only=known_only
            )
        except KeyboardInterrupt:
            measuring.update(self.db)
            self.notify(
                "Stopped. What was done is saved: `beet soundalike analyze` goes on from here."
            )
            raise
        if not self.stop.is_set():
            also = (
                f", and recognised {report.recognised:,} from before" if report.recognised else ""
            )
            self.notify(f"{verb} {counted(report.analysed, 'track')}{also}.")
            self._list("Skipped", sorted(report.failed, key=str))
        return report

    def _workers(self) -> "Workers":
        from ..analysis.workers import Workers  # Loads the decoder.

        settings = self.db.settings
        return Workers(settings._replace(jobs=self.jobs or settings.jobs), self.cluster)

    def _list(self, verb: str, problems: list[File]) -> None:
        if problems:
            self.notify(
                listed(f"{verb} {counted(len(problems), 'file')}:", list(map(str, problems)))
            )


def _lacking(
    db: Database, descriptors: Sequence[Descriptor], item_ids: Sequence[int] | None
) -> list[File]:
    """A file for each analysis that lacks one of these."""
    ids = set[int]().union(*(analyses.lacking(db, one) for one in descriptors))
    if ids and item_ids is not None:
        ids &= set(files.analysis_ids(db, item_ids).values())
    found = files.one_for_each(db, ids) if ids else []
    return [file for file in found if file.state is State.ANALYSED]


def _catch_up(db: Database) -> None:
    # Removing tracks while the plugin is off changes only their count.
    inputs = cache.library_versions(db)._replace(
        tracks=str(tracks.count(db)), settings=f"{models.version(db)}/{measuring.version(db)}"
    )
    if changed := cache.versions_of(db, "followed") != inputs:
        measuring.update(db)
        fitting.update(db)
        follow_saved_songs(db)
    if files.any_analysed(db):
        care = Care.EVERY_TRACK if changed else Care.EVERY_FOLDER
        snapshot.take_for_all(db, care).lessons.prepare()
    if changed:
        cache.store(db, "followed", inputs, {"nothing": b""})
