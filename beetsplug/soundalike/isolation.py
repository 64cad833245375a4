"""Start processes, so that a crash or a hang costs one call and not the program."""

import signal
import sys
import threading
from collections.abc import Callable, Generator
from concurrent import futures
from contextlib import ExitStack, contextmanager
from multiprocessing import resource_tracker
from multiprocessing.context import SpawnContext, SpawnProcess
from types import ModuleType
from typing import Any, TypeVar

import pebble

from .errors import SoundalikeError

T = TypeVar("T")
_starting = threading.Lock()


class _Process(SpawnProcess):
    def start(self) -> None:
        """The new process would run the main module again, which may be a user's script."""
        with _starting:
            main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
            try:
                super().start()
            finally:
                sys.modules["__main__"] = main


class Spawning(SpawnContext):
    """Forking is unsafe beside beets' threads, and spawning works alike everywhere."""

    Process = _Process

    def __init__(self) -> None:
        self._locks: list[Any] = []

    def RLock(self) -> Any:  # noqa: N802
        # Pebble drops its locks before it stops its workers, and one that is still
        # starting would die with a traceback for want of them.
        self._locks.append(super().RLock())
        return self._locks[-1]


def isolated(function: Callable[..., T], *arguments: Any, timeout: float) -> T:
    """Run one call in a process of its own."""
    # Pebble reads `context`, though its type hints call that `mp_context`.
    options: dict[str, Any] = {"timeout": timeout, "context": Spawning()}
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
    with ExitStack() as undo:
        # Another thread can still take the signal, and would cut this one's work short.
        if threading.current_thread() is threading.main_thread():
            handler = signal.getsignal(signal.SIGINT)
            later = undo.enter_context(ExitStack())
            undo.callback(signal.signal, signal.SIGINT, handler)
            signal.signal(signal.SIGINT, lambda n, _: later.callback(signal.raise_signal, n))
        blocked = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        undo.callback(signal.pthread_sigmask, signal.SIG_SETMASK, blocked)
        yield
