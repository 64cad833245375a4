"""What the server holds in memory, kept in step with a library that others write to."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from flask import current_app

from ..errors import LibraryBusyError, NotAnalysedError
from ..library import files
from ..library.browsing.catalogue import Catalogue
from ..library.browsing.search import Search
from ..library.collection import StoredCollection
from ..library.database import Database, Writes
from ..library.finder import Finder
from ..library.sources.looking import Care
from .background import Held, Job, message_of

TICK_SECONDS = 0.25
WATCHED_SECONDS = 60
# Renewing slows requests down, so in a large library it waits for a pause in them.
PAUSE_A_TRACK = 1 / 30_000
LONGEST_DELAY_SECONDS = 30
LEARNING_PATIENCE = 3  # Learning is slower and less urgent, and waits this many times as long.
ANALYSIS_QUIET_SECONDS = 5

Analyse = Callable[[threading.Event], None]
"""Brings the analyses up to date, and returns early once the event is set."""


class Index(NamedTuple):
    search: Search
    finder: Finder
    coverage: files.Coverage
    version: int
    files_revision: int
    analysed_at: float


class Live:
    def __init__(self, db: Database, analyse: Analyse) -> None:
        self.db, self._analyse = db, analyse
        self._writes = Writes(db)
        self.index = Held(self._index)
        self.collection = Held(self._collection, lambda held: held.model.is_stored())
        self.analysis: Job[None] = Job()
        self.map: Job[Any] = Job()
        self.evaluation: Job[Any] = Job()
        self.problem: str | None = None
        self._stop = threading.Event()
        self._seen_at, self._busy_at = time.monotonic(), -float("inf")

    def start(self) -> None:
        threading.Thread(target=self._watch, daemon=True).start()

    def stop(self) -> None:
        self._stop.set()
        self.analysis.wait()

    def start_analysis(self) -> None:
        def analyse() -> None:
            self._analyse(self._stop)
            if not self._stop.is_set():  # Once it is said to be done, all of it must show.
                with suppress(NotAnalysedError):
                    self.index.renew()
                    self.collection.renew()

        self.analysis.start(analyse)

    def is_analysing(self) -> bool:
        index = self.index.get()
        lately = time.monotonic() - index.analysed_at < ANALYSIS_QUIET_SECONDS
        return self.analysis.state == "running" or (lately and index.coverage.waiting > 0)

    def note_request(self, *, awaited: bool) -> None:
        if not self._is_watched():
            self.index.expire()
            self.collection.expire()
        self._seen_at = time.monotonic()
        if awaited:
            self._busy_at = self._seen_at

    def _is_watched(self) -> bool:
        """A server that nobody asks lets the library's disk sleep."""
        return time.monotonic() - self._seen_at < WATCHED_SECONDS

    def _watch(self) -> None:
        while not self._stop.is_set():
            if self._is_watched():
                self._renew()
            self._stop.wait(TICK_SECONDS)

    def _renew(self) -> None:
        try:
            for held, patience in (self.index, 1), (self.collection, LEARNING_PATIENCE):
                tracks = self.index.value.coverage.tracks if self.index.value else 0
                paused = time.monotonic() - self._busy_at > patience * tracks * PAUSE_A_TRACK
                if held.seconds_overdue() > (0 if paused else patience * LONGEST_DELAY_SECONDS):
                    held.renew()
                    self.problem = None
        except (LibraryBusyError, NotAnalysedError):
            pass
        except Exception as error:
            self.problem = message_of(error)
            self._stop.wait(ANALYSIS_QUIET_SECONDS)

    def _index(self, earlier: Index | None) -> Index:
        db, version = self.db, self._writes.count()
        if earlier and earlier.version == version:
            return earlier
        old = earlier.search.catalogue if earlier else None
        catalogue, revision = Catalogue.read(db, old), db.state("files_revision")
        analysed_at = earlier.analysed_at if earlier else -float("inf")
        return Index(
            Search(db, catalogue),
            earlier.finder if earlier and catalogue is old else Finder(db),
            files.coverage(db),
            version,
            revision,
            time.monotonic() if earlier and earlier.files_revision != revision else analysed_at,
        )

    def _collection(self, earlier: StoredCollection | None) -> StoredCollection:
        files.require_analyses(self.db)
        collection = StoredCollection(
            self.db, Care.QUICK if earlier else Care.EVERY_TRACK, earlier=earlier
        )
        collection.model.load_all()
        if collection.has_lists:
            _ = collection.taste
        return collection


def live() -> Live:
    state: Live = current_app.extensions["soundalike"]
    return state
