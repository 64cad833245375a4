"""Work that is too slow for a request to wait for."""

import logging
import threading
import time
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

from ..errors import SoundalikeError

T = TypeVar("T")
LEAST_REST_SECONDS = 0.5
REST_FOR_WORK = 5
STALE_SECONDS = 120


class Held(Generic[T]):
    """A value that requests share, and that is made again now and then from the last one."""

    def __init__(
        self, make: Callable[[T | None], T], is_usable: Callable[[T], bool] = lambda _: True
    ) -> None:
        self._make, self._is_usable, self._lock = make, is_usable, threading.Lock()
        self.value: T | None = None
        self._made_at = self._due_at = -float("inf")

    def get(self) -> T:
        """Wait only if there is no usable value, or nobody has kept it fresh."""
        if self.value is not None and not self._is_usable(self.value):
            return self.renew()
        if self.value is not None and time.monotonic() - self._made_at < STALE_SECONDS:
            return self.value
        return self._made_since(time.monotonic() - STALE_SECONDS)

    def renew(self) -> T:
        return self._made_since(time.monotonic())

    def expire(self) -> None:
        self._made_at = -float("inf")

    def seconds_overdue(self) -> float:
        return time.monotonic() - self._due_at

    def _made_since(self, moment: float) -> T:
        with self._lock:
            if self.value is None or self._made_at <= moment:
                start = time.monotonic()
                self.value, self._made_at = self._make(self.value), start
                now = time.monotonic()
                self._due_at = now + max(LEAST_REST_SECONDS, REST_FOR_WORK * (now - start))
            return self.value


class Job(Generic[T]):
    """Runs one piece of work at a time in a thread, and keeps the last result."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._thread: threading.Thread | None = None
        self._basis: Hashable = None
        self.state = "idle"
        self.result: T | None = None
        self.error: str | None = None

    def start(self, work: Callable[[], T], basis: Hashable = None) -> None:
        """Given a `basis`, start only if the last result had another."""
        with self._lock:
            if self.state != "running" and (basis is None or basis != self._basis):
                self.state, self.error, self._basis = "running", None, basis
                self._thread = threading.Thread(target=self._run, args=[work], daemon=True)
                self._thread.start()

    def forget_failure(self) -> None:
        with self._lock:
            if self.state == "failed":
                self._basis = None

    def wait(self) -> None:
        if self._thread:
            self._thread.join()

    def _run(self, work: Callable[[], T]) -> None:
        try:
            self.result = work()
            self.state = "done"
        except Exception as error:
            self.error, self.state = message_of(error), "failed"


def message_of(error: Exception) -> str:
    if isinstance(error, SoundalikeError):
        return str(error)
    logging.getLogger(__name__).error("unexpected error", exc_info=error)
    return f"an unexpected error ({type(error).__name__}): see the server's output"
