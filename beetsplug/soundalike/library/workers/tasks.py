"""What a worker does with one file, wherever it runs."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, NamedTuple

from ...arrays import Floats
from ...audio import Heard
from ...audio.analyse import Stored, mfcc_frames
from ...audio.key import audio_key

SCHEDULER_GONE = "the scheduler has gone: run this again, and it goes on from here"

Task = Callable[[str, bool, Stored], object]
"""Takes a path, whether to use the paper's block, and what is stored already."""


class Crew(NamedTuple):
    submit: Callable[[Task, str], Future[Any]]
    capacity: int
    """How many files to keep handed out."""


def identify(path: str, block: bool, stored: Stored) -> Heard:
    return Heard(audio_key(path))


def frames(path: str, block: bool, stored: Stored) -> Floats:
    return mfcc_frames(path, block)
