"""Run one call in a process of its own."""

from collections.abc import Callable
from concurrent import futures
from multiprocessing import get_context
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
        result: T = call(*arguments).result()
    except futures.TimeoutError:
        raise SoundalikeError("it took too long") from None
    except pebble.ProcessExpired:
        raise SoundalikeError("the process that worked on it crashed") from None
    return result
