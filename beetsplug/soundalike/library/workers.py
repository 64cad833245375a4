"""Analyse files in worker processes, so that a crashed or hung decoder costs one file."""

import os
import signal
from collections.abc import Callable, Generator, Sequence
from concurrent import futures
from contextlib import closing, contextmanager
from itertools import islice
from multiprocessing.context import SpawnContext
from typing import Any

import pebble
from beets.util import syspath

from ..arrays import Floats
from ..audio import Analysis
from ..audio.analyse import analyse_file, mfcc_frames
from ..audio.key import audio_key
from ..audio.sources import open_source
from ..errors import SoundalikeError, UnusableAudioError
from ..isolation import deaf_to_interrupts
from ..settings import Settings
from .analyses import Outcome
from .files import File, describe_problem

NICENESS = 10
QUEUED_A_WORKER = 8
WORKER_ENVIRONMENT = {
    # The workers fill the cores already.
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    # glibc would hand each track's arrays back to the system and fault them in again.
    "MALLOC_MMAP_THRESHOLD_": str(32 * 2**20),
    "MALLOC_TRIM_THRESHOLD_": str(96 * 2**20),
}

_known_keys: set[bytes] = set()  # Filled in each worker.


def analyse_all(
    files: Sequence[File], known: frozenset[bytes] | None, settings: Settings
) -> Generator[list[Outcome]]:
    """Yield the outcomes as they come, and something at least every second.

    Audio that is `known` is not analysed. With None, only the keys are taken.
    """
    task = _identify if known is None else _analyse
    with closing(_run(task, files, settings, known or frozenset())) as batches:
        for done in batches:
            yield [_outcome(file, future) for file, future in done]


def decode_frames(files: Sequence[File], settings: Settings) -> list[tuple[File, Floats]]:
    """Return each file's MFCC frames. All of them must be readable."""
    done = [pair for batch in _run(_frames, files, settings) for pair in batch] if files else []
    for file, future in done:
        if future.exception():
            problem = file._replace(problem=_outcome(file, future).problem)
            raise SoundalikeError(f"cannot decode {describe_problem(problem)}")
    return [(file, future.result()) for file, future in done]


def _run(
    task: Callable[[str, bool], object],
    files: Sequence[File],
    settings: Settings,
    known: frozenset[bytes] = frozenset(),
) -> Generator[list[tuple[File, futures.Future[Any]]]]:
    jobs = min(settings.jobs or _usable_cores(), len(files))
    waiting = iter(files)
    running: dict[futures.Future[Any], File] = {}
    with _pool(jobs, known) as pool:
        while True:
            for file in islice(waiting, jobs * QUEUED_A_WORKER - len(running)):
                arguments = os.fsdecode(syspath(file.path)), settings.excerpts == "block"
                running[pool.schedule(task, arguments, timeout=settings.timeout)] = file
            if not running:
                return
            done, _ = futures.wait(running, 1, futures.FIRST_COMPLETED)
            yield [(running.pop(future), future) for future in done]


def _usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class _Spawning(SpawnContext):
    """Forking is unsafe beside beets' threads, and spawning works alike everywhere."""

    def __init__(self) -> None:
        self._locks: list[Any] = []

    def RLock(self) -> Any:  # noqa: N802
        # Pebble drops its locks before it stops its workers, and one that is still
        # starting would die with a traceback for want of them.
        self._locks.append(super().RLock())
        return self._locks[-1]


@contextmanager
def _pool(jobs: int, known: frozenset[bytes]) -> Generator[pebble.ProcessPool]:
    added = WORKER_ENVIRONMENT.keys() - os.environ.keys()
    os.environ.update({name: WORKER_ENVIRONMENT[name] for name in added})
    pool = pebble.ProcessPool(jobs, initializer=_start, initargs=[known], context=_Spawning())
    try:
        with deaf_to_interrupts():
            _ = pool.active  # Starts the workers.
        yield pool
    finally:
        pool.stop()  # type: ignore[no-untyped-call]
        pool.join()
        for name in added:
            os.environ.pop(name, None)


def _start(known: frozenset[bytes]) -> None:
    _known_keys.update(known)
    if hasattr(os, "nice"):
        os.nice(NICENESS)


def _analyse(path: str, block: bool) -> tuple[bytes, Analysis | None]:
    return analyse_file(path, block=block, known=_known_keys)


def _identify(path: str, block: bool) -> tuple[bytes, None]:
    with open_source(path) as source:
        return audio_key(source), None


def _frames(path: str, block: bool) -> Floats:
    return mfcc_frames(path, block=block)


def _outcome(file: File, future: futures.Future[Any]) -> Outcome:
    try:
        return Outcome(file, *future.result())
    except futures.BrokenExecutor as error:
        raise SoundalikeError(f"the analysis workers stopped: {error}") from error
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
