"""Share a value between calls and threads."""

import threading
import time
from collections.abc import Callable
from math import inf
from typing import Generic, TypeVar

T = TypeVar("T")


class Held(Generic[T]):
    """A value that is made again from the last one, once that is `max_age` seconds old."""

    def __init__(
        self,
        make: Callable[[T | None], T],
        max_age: float,
        is_usable: Callable[[T], bool] = lambda _: True,
    ) -> None:
        self._make, self._max_age, self._is_usable = make, max_age, is_usable
        self._lock = threading.Lock()
        self.value: T | None = None
        self.made_at, self.making_took = -inf, 0.0

    def get(self) -> T:
        """Wait only if there is no usable value that is young enough."""
        oldest = time.monotonic() - self._max_age
        if self.value is None or self.made_at <= oldest:
            return self._made_since(oldest)
        return self.value if self._is_usable(self.value) else self.renew()

    def renew(self) -> T:
        return self._made_since(time.monotonic())

    def expire(self) -> None:
        self.made_at = -inf

    def _made_since(self, moment: float) -> T:
        with self._lock:
            if self.value is None or self.made_at <= moment:
                start = time.monotonic()
                self.value, self.made_at = self._make(self.value), start
                self.making_took = time.monotonic() - start
            return self.value
