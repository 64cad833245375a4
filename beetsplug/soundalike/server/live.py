"""Keep what the server holds in memory in step with a library that others write to."""

import sys
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from math import inf
from typing import TYPE_CHECKING, Any

from flask import current_app, request

from ..api import Soundalike
from ..errors import LibraryBusyError, NotAnalysedError, SoundalikeError
from ..settings import DEFAULT_LISTENER
from .jobs import Job, message_of

if TYPE_CHECKING:
    from ..engine.held import Held
    from ..engine.snapshot import Snapshot

TICK_SECONDS = 0.25
WATCHED_SECONDS = 60
LEAST_REST_SECONDS = 0.5
REST_FOR_WORK = 5
# Renewing slows requests down, so in a large library it waits for a pause in them.
PAUSE_A_TRACK = 1 / 30_000
LONGEST_DELAY_SECONDS = 30
LEARNING_PATIENCE = 3  # Learning is slower and less urgent, and waits this many times as long.
ANALYSIS_QUIET_SECONDS = 5
SONGS_REST_SECONDS = 600  # A song that beets lacks must not have all songs listed each time.
SONGS_PATIENCE_SECONDS = 6  # Navidrome's plugin waits for ten.


class Live:
    def __init__(
        self,
        soundalike: Soundalike,
        list_files: Callable[[threading.Event], list[str]] | None = None,
    ) -> None:
        """`list_files` fills the library before each analysis, and returns the unreadable files."""
        self.soundalike, self._list_files = soundalike, list_files
        self.analysis: Job[None] = Job()
        self.learning: dict[str, Job[Any]] = defaultdict(Job)
        """This and `evaluation` are by listener."""
        self.map: Job[Any] = Job()
        self.evaluation: dict[str, Job[Any]] = defaultdict(Job)
        self._songs: Job[None] = Job()
        self.problem: str | None = None
        self.unreadable: list[str] = []
        self.stopping = threading.Event()
        self._seen_at, self._busy_at, self._analysed_at = time.monotonic(), -inf, -inf

    def start(self) -> None:
        threading.Thread(target=self._watch, daemon=True).start()

    def stop(self) -> None:
        self.stopping.set()
        self.analysis.wait()

    def start_analysis(self, *, retry: bool = False) -> None:
        def analyse() -> None:
            if self._list_files:
                self.unreadable = self._list_files(self.stopping)
            if not self.stopping.is_set():
                self.soundalike.analyse(retry=retry, stop=self.stopping)
            if not self.stopping.is_set():  # Once it is said to be done, all of it must show.
                with suppress(NotAnalysedError):
                    self.soundalike.index.renew()
                    for snapshots in self._snapshots():
                        snapshots.renew()

        self.analysis.start(analyse)

    def renew_songs(self, *, wait: bool = True) -> None:
        """Read the Subsonic server again, unless that was done lately."""

        def pull() -> None:
            try:
                self.soundalike.sync(publish=False)
            except SoundalikeError as error:
                self.report(str(error))
                raise

        self._songs.forget_failure()
        self._songs.start(pull, time.monotonic() // SONGS_REST_SECONDS)
        self._songs.wait(SONGS_PATIENCE_SECONDS if wait else 0)

    def report(self, problem: str) -> None:
        """Of work that nobody is watching."""
        print(f"error: {problem}", file=sys.stderr)

    def is_analysing(self) -> bool:
        lately = time.monotonic() - self._analysed_at < ANALYSIS_QUIET_SECONDS
        waiting = self.soundalike.index.get().coverage.waiting
        return self.analysis.state == "running" or (lately and waiting > 0)

    def library_version(self) -> str:
        return str(self.soundalike.index.get().catalogue.digest)

    def model_version(self) -> str:
        snapshot = api().snapshots.value
        return snapshot.model.versions.text() if snapshot else ""

    def note_request(self, *, awaited: bool) -> None:
        if not self._is_watched():
            self.soundalike.index.expire()
            for snapshots in self._snapshots():
                snapshots.expire()
        self._seen_at = time.monotonic()
        if awaited:
            self._busy_at = self._seen_at

    def _snapshots(self) -> list["Held[Snapshot]"]:
        return [one.snapshots for one in [*self.soundalike.listeners_at_hand.values()]]

    def _is_watched(self) -> bool:
        """A server that nobody asks lets the library's disk sleep."""
        return time.monotonic() - self._seen_at < WATCHED_SECONDS

    def _watch(self) -> None:
        while not self.stopping.is_set():
            if self._is_watched():
                self._renew()
            self.stopping.wait(TICK_SECONDS)

    def _renew(self) -> None:
        index = self.soundalike.index
        try:
            earlier = index.value
            if self._is_due(index.made_at, index.making_took, patience=1):
                now, self.problem = index.renew(), None
                if earlier and not now.versions.agree(earlier.versions, "files"):
                    self._analysed_at = time.monotonic()
            for snapshots in self._snapshots():
                if self._is_due(snapshots.made_at, snapshots.making_took, LEARNING_PATIENCE):
                    snapshots.renew()
                    self.problem = None
        except (LibraryBusyError, NotAnalysedError):
            pass
        except Exception as error:
            self.problem = message_of(error)
            self.stopping.wait(ANALYSIS_QUIET_SECONDS)

    def _is_due(self, made_at: float, took: float, patience: float) -> bool:
        index, now = self.soundalike.index.value, time.monotonic()
        tracks = index.coverage.tracks if index else 0
        paused = now - self._busy_at > patience * tracks * PAUSE_A_TRACK
        rest = max(LEAST_REST_SECONDS, REST_FOR_WORK * took)
        return now - made_at - took > rest + (0 if paused else patience * LONGEST_DELAY_SECONDS)


def live() -> Live:
    state: Live = current_app.extensions["soundalike"]
    return state


def api() -> Soundalike:
    """For the listener that the request names."""
    return live().soundalike.of(request.args.get("listener") or DEFAULT_LISTENER)
