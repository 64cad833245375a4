"""Learn from the files and folders of the `history` setting."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from ..disk import Stamp, files_under
from ..errors import SoundalikeError
from ..limits import HISTORY_EXTENSIONS
from ..phrases import shown
from ..store import cache
from ..store.database import Database
from ..store.sources import Source
from . import PLAYLIST_WEIGHT, Found, Reading

if TYPE_CHECKING:
    from ..playlists.matching import Matcher
    from .exports.collecting import Export
    from .exports.overlap import Heard

# A scrobbler changes its file with every track, and a long history is slow to read.
LARGE_BYTES = 2 * 10**6
LARGE_REST_SECONDS = 86_400
MOST_FOLDERS = 200  # Every query looks through them.


class History:
    """A listen that two histories share is left to the smaller, which is quick to read again."""

    name, entries = "history", "entries"

    def __init__(self) -> None:
        self._smallest_first: list[Path] = []
        self._heard: dict[Path, Heard] = {}

    def roots(self, db: Database) -> Sequence[Path]:
        return db.settings.history

    def find(self, db: Database, known: Sequence[Source], *, thorough: bool) -> Iterator[Found]:
        present = []
        for path in set(db.settings.history):
            with suppress(OSError):
                present.append((*_size_and_stamp(path), path))
        stamps = []
        for size, stamp, path in sorted(present, key=lambda one: (one[0], one[2])):
            self._smallest_first.append(path)
            stamps.append(stamp)
            rest = LARGE_REST_SECONDS if size > LARGE_BYTES else 0
            yield Found(bytes(path), " ".join(stamps), rest)

    def read(self, db: Database, name: bytes, matcher: "Matcher") -> Reading:
        from .exports.matching import reading_of

        path = Path(os.fsdecode(name))
        smaller = self._smallest_first[: self._smallest_first.index(path)]
        others = list(map(self._heard_in, smaller))
        export = self._export(path)
        export.listens = [one for one in export.listens if not any(one in o for o in others)]
        if not (export.listens or export.playlists or export.tallies):
            raise SoundalikeError("your other histories have all of its listens")
        return reading_of(shown(path.name), export, matcher)

    def _export(self, path: Path) -> "Export":
        from .exports.collecting import read_history
        from .exports.overlap import Heard

        self._heard[path] = Heard()  # If it cannot be read, it is not tried again.
        export = read_history(path, _files_in(path) if path.is_dir() else None)
        if path != self._smallest_first[-1]:
            self._heard[path] = Heard(export.listens)
        return export

    def _heard_in(self, path: Path) -> "Heard":
        if path not in self._heard:
            with suppress(SoundalikeError):
                self._export(path)
        return self._heard[path]


def playlists_and_runs(source: Source) -> tuple[list[list[int]], list[list[int]]]:
    """The lists of a source of any kind. In a history, a run weighs less than a playlist."""
    playlists, runs = list[list[int]](), list[list[int]]()
    for ids, weight in source.weighted_lists():
        is_run = source.kind == History.name and weight < PLAYLIST_WEIGHT
        (runs if is_run else playlists).append(ids)
    return playlists, runs


def _files_in(folder: Path) -> Iterator[Path]:
    return files_under(folder, {*HISTORY_EXTENSIONS, ".zip"}, most_folders=MOST_FOLDERS)


def _size_and_stamp(path: Path) -> tuple[int, str]:
    if not path.is_dir():
        stamp = Stamp.of(path)
        return stamp.size, str(stamp)
    stamps = {str(file): Stamp.of(file) for file in _files_in(path)}
    return sum(stamp.size for stamp in stamps.values()), str(cache.digest([ascii(stamps).encode()]))
