"""Worker processes on this machine, so that a crashed or hung decoder costs one file."""

import gc
import os
from collections.abc import Generator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Any

import pebble
from msgspec import msgpack

from ..audio import Stored
from ..isolation import Spawning, deaf_to_interrupts
from ..settings import Settings
from . import Crew, Task

NICENESS = 10
QUEUED_A_WORKER = 8
FILES_A_WORKER = 2000  # Its memory creeps up by about 3 KB a file.
ENVIRONMENT = {
    # The workers fill the cores already.
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    # glibc would hand each track's arrays back to the system and fault them in again.
    "MALLOC_MMAP_THRESHOLD_": str(32 * 2**20),
    "MALLOC_TRIM_THRESHOLD_": str(96 * 2**20),
}

_stored = Stored()  # Filled in each worker.


@contextmanager
def crew(settings: Settings, stored: Stored, files: int) -> Generator[Crew]:
    jobs = min(settings.jobs or _usable_cores(), files)
    added = ENVIRONMENT.keys() - os.environ.keys()
    os.environ.update({name: ENVIRONMENT[name] for name in added})
    context = Spawning()
    # Sent as an argument, the keys would hold up each worker's start until the last had loaded.
    shared = context.RawArray("c", msgpack.encode(stored))
    pool = pebble.ProcessPool(
        jobs, FILES_A_WORKER, initializer=_start, initargs=[shared], context=context
    )

    def submit(task: Task, path: str) -> Future[Any]:
        return pool.schedule(
            _do, [task, path, settings.excerpts == "block"], timeout=settings.timeout
        )

    try:
        with deaf_to_interrupts():
            _ = pool.active  # Starts the workers.
        yield Crew(submit, jobs * QUEUED_A_WORKER)
    finally:
        pool.stop()  # type: ignore[no-untyped-call]
        pool.join()
        for name in added:
            os.environ.pop(name, None)


def _usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _start(shared: Any) -> None:
    global _stored
    _stored = msgpack.decode(shared.raw, type=Stored)
    gc.freeze()  # Each frame is an object, and sets off collections that would walk every module.
    if hasattr(os, "nice"):
        os.nice(NICENESS)


def _do(task: Task, path: str, block: bool) -> object:
    return task(path, block, _stored)
