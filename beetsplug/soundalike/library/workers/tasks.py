"""What a worker does with one file, wherever it runs."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, NamedTuple

from ...arrays import Floats
from ...audio import Analysis
from ...audio.analyse import analyse_file, mfcc_frames
from ...audio.key import audio_key
from ...audio.sources import open_source

SCHEDULER_GONE = "the scheduler has gone: run this again, and it goes on from here"

Task = Callable[[str, bool, bytes], object]
"""Takes a path, whether to use the paper's block, and the known keys joined together."""


class Crew(NamedTuple):
    submit: Callable[[Task, str], Future[Any]]
    capacity: int
    """How many files to keep handed out."""


def analyse(path: str, block: bool, known: bytes) -> tuple[bytes, Analysis | None]:
    return analyse_file(path, block=block, known=known)


def identify(path: str, block: bool, known: bytes) -> tuple[bytes, None]:
    with open_source(path) as source:
        return audio_key(source), None


def frames(path: str, block: bool, known: bytes) -> Floats:
    return mfcc_frames(path, block=block)
