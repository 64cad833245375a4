"""Work that is too slow for a request to wait for."""

import logging
import threading
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

from ..errors import SoundalikeError
from ..phrases import shown

T = TypeVar("T")


class Job(Generic[T]):
    """Runs one piece of work at a time in a thread, and keeps the last result."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._thread: threading.Thread | None = None
        self._inputs: Hashable = None
        self.state = "idle"
        self.result: T | None = None
        self.error: str | None = None

    def start(self, work: Callable[[], T], inputs: Hashable = None) -> None:
        """Given `inputs`, start only if the last result had others."""
        with self._lock:
            if self.state != "running" and (inputs is None or inputs != self._inputs):
                self.state, self.error, self._inputs = "running", None, inputs
                self._thread = threading.Thread(target=self._run, args=[work], daemon=True)
                self._thread.start()

    def forget_failure(self) -> None:
        with self._lock:
            if self.state == "failed":
                self._inputs = None

    def wait(self, seconds: float | None = None) -> None:
        if self._thread:
            self._thread.join(seconds)

    def _run(self, work: Callable[[], T]) -> None:
        try:
            self.result = work()
            self.state = "done"
        except Exception as error:
            self.error, self.state = message_of(error), "failed"


def message_of(error: Exception) -> str:
    if isinstance(error, SoundalikeError):
        return shown(str(error))
    logging.getLogger(__name__).error("unexpected error", exc_info=error)
    return f"an unexpected error ({type(error).__name__}): see the server's output"
