"""Hand files to workers, and take their outcomes."""

import signal
import time
from collections.abc import Generator, Sequence
from concurrent import futures
from contextlib import closing
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

import pebble
from beets.util import syspath

from ..arrays import Floats
from ..audio import Stored
from ..audio.analyse import NOTHING, mfcc_frames
from ..audio.comparison import is_copy_of
from ..errors import ClusterError, SoundalikeError, UnusableAudioError
from ..settings import Settings
from ..store.analyses import Outcome
from ..store.files import File
from . import SCHEDULER_GONE, Cluster, Task, local

Job = tuple[Task, File]


class Workers(NamedTuple):
    settings: Settings
    cluster: Cluster | None = None

    def hear(
        self, task: Task, files: Sequence[File], stored: Stored = NOTHING
    ) -> Generator[list[Outcome]]:
        """Yield the outcomes as they come, and something at least every second."""
        with closing(self._run([(task, file) for file in files], stored)) as batches:
            for done in batches:
                yield [_outcome(file, future) for (_, file), future in done]

    def decode_frames(self, files: Sequence[File]) -> list[tuple[File, Floats]]:
        """Return each file's MFCC frames. All of them must be readable."""
        if not files:
            return []
        batches = self._run([(mfcc_frames, file) for file in files], NOTHING)
        done = [(file, future) for batch in batches for (_, file), future in batch]
        for file, future in done:
            if future.exception():
                problem = _outcome(file, future).problem
                raise SoundalikeError(f"cannot decode {file._replace(problem=problem)}")
        return [(file, future.result()) for file, future in done]

    def compare(self, pairs: Sequence[tuple[File, File]]) -> list[bool | None]:
        """Whether each pair holds one recording, or None where a file could not be read."""
        jobs: list[Job] = [(partial(is_copy_of, syspath(other.path)), one) for one, other in pairs]
        done = dict(pair for batch in self._run(jobs, NOTHING) for pair in batch)
        return [None if done[job].exception() else done[job].result() for job in jobs]

    def _run(
        self, jobs: Sequence[Job], stored: Stored
    ) -> Generator[list[tuple[Job, futures.Future[Any]]]]:
        settings = self.settings
        if self.cluster:
            from . import cluster

            crew = cluster.crew(self.cluster, settings, stored)
        else:
            crew = local.crew(settings, stored, len(jobs))
        waiting, answered_at = iter(jobs), time.monotonic()
        running: dict[futures.Future[Any], Job] = {}
        with crew as (submit, capacity):
            while True:
                for task, file in islice(waiting, capacity - len(running)):
                    running[submit(task, syspath(file.path))] = task, file
                if not running:
                    return
                done, _ = futures.wait(running, 1, futures.FIRST_COMPLETED)
                # Dask cannot stop a task that hangs, as Pebble does.
                if self.cluster and not done and time.monotonic() - answered_at > settings.timeout:
                    _, file = next(iter(running.values()))
                    oldest = file._replace(problem="no worker has answered")
                    raise ClusterError(
                        f"{oldest} for {settings.timeout:.0f} seconds: finish without --scheduler"
                    )
                yield [(running.pop(future), future) for future in done]
                answered_at = time.monotonic() if done else answered_at


def _outcome(file: File, future: futures.Future[Any]) -> Outcome:
    try:
        return Outcome(file, *future.result() or ())
    except futures.BrokenExecutor as error:
        raise SoundalikeError(f"the analysis workers stopped: {error}") from error
    except futures.CancelledError as error:
        raise ClusterError(SCHEDULER_GONE) from error
    except ClusterError:
        raise
    except futures.TimeoutError:
        return Outcome(file, problem="reading it took too long")
    except pebble.ProcessExpired as error:
        if error.exitcode == -signal.SIGTERM:  # As when the system shuts down.
            return Outcome(file, problem="its analysis was stopped", retry=True)
        return Outcome(file, problem="the decoder crashed")
    except OSError as error:
        return Outcome(file, problem=error.strerror or str(error), retry=True)
    except UnusableAudioError as error:
        return Outcome(file, problem=str(error))
    except Exception as error:
        # No file may end the run. The fault may be ours, so it is not held against the file.
        return Outcome(file, problem=f"{type(error).__name__}: {error}", retry=True)
