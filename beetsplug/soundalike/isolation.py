"""Run one call in a process of its own."""

import signal
import sys
from collections.abc import Callable, Generator
from concurrent import futures
from contextlib import contextmanager
from multiprocessing import get_context, resource_tracker
from typing import Any, TypeVar

import pebble

from .errors import SoundalikeError

T = TypeVar("T")


def isolated(function: Callable[..., T], *arguments: Any, timeout: float) -> T:
    """A crash or a hang there costs this call, not the server."""
    # Pebble reads `context`, though its type hints call that `mp_context`.
    options: dict[str, Any] = {"timeout": timeout, "context": get_context("spawn")}
    call = pebble.concurrent.process(**options)(function)
    try:
        with deaf_to_interrupts():
            future = call(*arguments)
        result: T = future.result()
    except futures.TimeoutError:
        raise SoundalikeError("it took too long") from None
    except pebble.ProcessExpired:
        raise SoundalikeError("the process that worked on it crashed") from None
    return result


@contextmanager
def deaf_to_interrupts() -> Generator[None]:
    """Ctrl-C would make a process that is started here print a traceback while it loads."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # Starting it unblocks the signal.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
