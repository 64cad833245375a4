"""Gather what the files of one history say, and keep no more of it than is used."""

from collections.abc import Generator, Iterable
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from sys import intern

from ...errors import SoundalikeError, UnreadableError
from ...limits import MOST_PLAYLISTS
from ...phrases import shown
from ...playlists import Entry
from ...playlists.text import check_size
from ...store.plays import Plays
from . import Fault, Listen, Playlist, Record, Tally, UnknownKindError, check_count, opening
from .formats import records_in
from .overlap import once_each
from .stream import Stream

LARGEST_MB = 500
MOST_FILES = 10_000
MOST_LISTENS = 100_000
MOST_FAULTS = 100_000
MOST_TRACKS = 1_000_000
LONGEST_NAME = 500


@dataclass
class Export:
    listens: list[Listen] = field(default_factory=list)
    """The latest, oldest first."""
    playlists: list[Playlist] = field(default_factory=list)
    tallies: dict[Entry, Plays] = field(default_factory=dict)
    faults: list[str] = field(default_factory=list)
    """What is wrong with each row or file that was left out."""


def read_history(path: Path, files: Iterable[Path] | None = None) -> Export:
    """Read a file, or else the given `files` of the folder `path`."""
    collector = _Collector()
    for file in [path] if files is None else files:
        name = "" if files is None else shown(file.relative_to(path))
        with collector.part(name), opening.streams_in(file, name) as streams:
            collector.admit(streams)
            for stream in streams:
                with collector.part(stream.name):
                    collector.read(stream)
    return collector.finish()


class _Collector:
    def __init__(self) -> None:
        self._export = Export()
        self._listens: list[tuple[Listen, int]] = []
        self._files = self._bytes = self._recognised = self._tracks = 0

    @contextmanager
    def part(self, name: str) -> Generator[None]:
        """A file among others costs only itself. A download also holds many that are no history."""
        try:
            with opening.explaining():
                yield
        except SoundalikeError as error:
            if not name:
                raise
            if isinstance(error, UnreadableError):
                raise UnreadableError(f"{name}: {error}") from error
            self._check_limits()
            if not isinstance(error, UnknownKindError):
                self._export.faults.append(f"{name}: {error}")

    def admit(self, streams: list[Stream]) -> None:
        """Before any is unpacked. No member of a zip file gives more than its stated size."""
        self._files += len(streams)
        self._bytes += sum(stream.size for stream in streams)
        self._check_limits()

    def read(self, stream: Stream) -> None:
        records = records_in(stream)
        self._recognised += 1
        for record in records:
            self._add(record, stream.name)

    def finish(self) -> Export:
        export = self._export
        self._drop_old_listens()
        export.listens = [listen for listen, _ in self._listens]
        if export.listens or export.playlists or export.tallies:
            return export
        if export.faults:
            raise SoundalikeError(export.faults[0])
        if not self._recognised:
            raise UnknownKindError("none of its files holds listens or playlists")
        raise SoundalikeError("it holds no plays, ratings or playlists of music")

    def _add(self, record: Record, name: str) -> None:
        if isinstance(record, Listen):
            # The same names recur in thousands of listens.
            artist, title, album, mbid = (intern(name[:LONGEST_NAME]) for name in record[1:5])
            listen = Listen(record.time, artist, title, album, mbid, record.is_skip)
            self._listens.append((listen, self._recognised))
            if len(self._listens) > 1.5 * MOST_LISTENS:
                self._drop_old_listens()
            return
        if isinstance(record, Fault):
            self._export.faults.append(f"{name}, {record.message}" if name else record.message)
        elif isinstance(record, Tally):
            self._export.tallies[record.entry] = record.plays
            self._tracks += 1
        elif record.members:
            self._export.playlists.append(record)
            self._tracks += len(record.members)
        self._check_limits()

    def _drop_old_listens(self) -> None:
        self._listens.sort()
        self._listens = list(once_each(self._listens))[-MOST_LISTENS:]

    def _check_limits(self) -> None:
        check_size(self._bytes, LARGEST_MB)
        check_count(self._files, MOST_FILES, "files")
        check_count(len(self._export.playlists), MOST_PLAYLISTS, "playlists")
        check_count(self._tracks, MOST_TRACKS, "tracks and entries of playlists")
        if len(faults := self._export.faults) > MOST_FAULTS:
            raise SoundalikeError(f"over {MOST_FAULTS:,} rows cannot be read: {faults[0]}")
