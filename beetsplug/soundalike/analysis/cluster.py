"""Workers on a Dask cluster. They read the music and return descriptors, and write nothing."""

import logging
import pkgutil
from collections.abc import Generator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from functools import cache
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any

from threadpoolctl import threadpool_limits

from ..audio import Stored, analyse
from ..errors import ClusterError, SoundalikeError
from ..phrases import shown
from ..settings import Settings
from . import SCHEDULER_GONE, Cluster, Crew, Task

PATIENCE_SECONDS = 10
LEAST_QUEUED = 64  # Leaves work for workers that join later.
QUEUED_A_THREAD = 8


@contextmanager
def crew(cluster: Cluster, settings: Settings, stored: Stored) -> Generator[Crew]:
    with _connected(cluster.scheduler) as client:
        executor = client.get_executor(pure=False)  # Or a changed file would get its old result.
        shared = client.submit(Stored, *stored, pure=False)

        def submit(task: Task, path: str) -> Future[Any]:
            arguments = _mapped(path, cluster.path_map), settings.excerpts == "block", shared
            try:
                future: Future[Any] = executor.submit(_do, analyse.WORKER_VERSION, task, *arguments)
            except Exception as error:
                raise ClusterError(SCHEDULER_GONE) from error
            return future

        yield Crew(submit, max(QUEUED_A_THREAD * sum(client.nthreads().values()), LEAST_QUEUED))


@contextmanager
def _connected(address: str) -> Generator[Any]:
    try:
        import distributed
    except ImportError:
        raise SoundalikeError(
            "--scheduler needs Dask: install this plugin's `cluster` extra"
        ) from None
    for name in "distributed", "distributed.client", "tornado.application":
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        client: Any = distributed.Client(address, timeout=PATIENCE_SECONDS, set_as_default=False)
    except Exception as error:  # Each transport has errors of its own.
        raise ClusterError(f"cannot reach a scheduler at {address}: {error}") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=PATIENCE_SECONDS)
        except TimeoutError:
            raise ClusterError(f"the scheduler at {address} has no workers: start one") from None
        _check_installations(client)
        yield client


def _check_installations(client: Any) -> None:
    """Ask in words of the standard library, which work where the plugin is missing."""
    name = f"{analyse.__name__}:WORKER_VERSION"
    try:
        client.run_on_scheduler(pkgutil.resolve_name, name)
    except (ImportError, AttributeError):
        raise ClusterError("the scheduler lacks this release of beets-soundalike") from None
    for worker, version in client.run(pkgutil.resolve_name, name, on_error="return").items():
        if isinstance(version, Exception):
            raise ClusterError(f"the worker at {worker} lacks this release of beets-soundalike")
        _check_version(f"the worker at {worker}", version, analyse.WORKER_VERSION)


def _check_version(worker: str, theirs: str, ours: str) -> None:
    if theirs != ours:
        raise ClusterError(
            f"{worker} has analysis version {theirs}, not {ours}: install one release on all"
        )


def _mapped(path: str, path_map: Sequence[tuple[Path, str]]) -> str:
    for here, there in sorted(path_map, reverse=True):  # The deepest folder first.
        if Path(path).is_relative_to(here):
            kind = PureWindowsPath if "\\" in there else PurePosixPath
            return str(kind(there, *Path(path).relative_to(here).parts))
    return path


@cache
def _use_one_thread() -> None:
    """Dask fills the cores itself, and a sum split over threads is rounded otherwise."""
    threadpool_limits(1)


def _do(version: str, task: Task, path: str, block: bool, stored: Stored) -> object:
    _check_version("a worker that has just joined", analyse.WORKER_VERSION, version)
    _use_one_thread()
    try:
        return task(path, block, stored)
    except FileNotFoundError:  # The host has just seen it, so all others would fail too.
        raise ClusterError(f"a worker has no {shown(path)}: see --path-map") from None
