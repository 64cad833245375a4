"""Analyse files in other processes, on this machine or on a cluster."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from ..audio import Stored
from ..store.files import File

if TYPE_CHECKING:
    from concurrent.futures import Future

SCHEDULER_GONE = "the scheduler has gone: run this again, and it goes on from here"

Task = Callable[[str, bool, Stored], object]
"""One of the functions of `audio.analyse`."""


class Cluster(NamedTuple):
    scheduler: str
    path_map: Sequence[tuple[Path, str]] = ()
    """Folders of this machine, each with its path on the workers."""


@dataclass
class Report:
    """What a run of the analysis did."""

    analysed: int = 0
    recognised: int = 0
    """Files whose audio had been analysed before."""
    failed: list[File] = field(default_factory=list)
    missing: list[File] = field(default_factory=list)
    tracks: int = 0
    ready: int = 0
    """How many of the library's tracks can be suggested now."""


class Crew(NamedTuple):
    submit: Callable[[Task, str], "Future[Any]"]
    capacity: int
    """How many files to keep handed out."""
