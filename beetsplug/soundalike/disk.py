"""Files on disk: tell whether one has changed, list them, and write one whole or not at all."""

import os
import shutil
from collections import deque
from collections.abc import Collection, Generator, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from .errors import SoundalikeError, writing_to
from .phrases import shown


class Stamp(NamedTuple):
    """A file whose stamp is the same is taken to be unchanged."""

    size: int
    mtime_ns: int

    @classmethod
    def of(cls, path: str | Path) -> "Stamp":
        status = os.stat(path)
        return cls(status.st_size, status.st_mtime_ns)

    def __str__(self) -> str:
        return f"{self.size}/{self.mtime_ns}"


def check_free(path: Path, *, replace: bool) -> None:
    if os.path.lexists(path) and not replace:
        raise SoundalikeError(f"{shown(path)} exists: add --force to replace it")


def write_file(path: Path, data: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(data)


@contextmanager
def replacing(path: Path) -> Generator[Path]:
    """Yield a file to write, which then takes the place of `path`.

    That is one step, unless it would cost `path` its owner or its hard links.
    """
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{os.urandom(16).hex()}.tmp")
    if os.path.exists(target) and not os.access(target, os.W_OK):
        raise SoundalikeError(f"{path} is read-only: allow writing to it, or choose another")
    with writing_to(path):
        try:
            yield draft
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            if not target.exists() or _passes_for(draft, target):
                draft.replace(target)
            else:
                _copy_into(target, draft)
        finally:
            draft.unlink(missing_ok=True)


def _passes_for(draft: Path, target: Path) -> bool:
    """Give the draft the target's owner and permissions. Its other names cannot be given."""
    wanted, own = target.stat(), draft.stat()
    try:
        if (own.st_uid, own.st_gid) != (wanted.st_uid, wanted.st_gid):
            os.chown(draft, wanted.st_uid, wanted.st_gid)
        shutil.copystat(target, draft)  # With access control lists, but also the times.
        os.utime(draft)
    except PermissionError:
        return False
    return wanted.st_nlink <= 1


def _copy_into(target: Path, draft: Path) -> None:
    """Never leave the target empty, as opening it to write would."""
    with draft.open("rb") as source, target.open("rb+") as file:
        shutil.copyfileobj(source, file)
        file.truncate()
        file.flush()
        os.fsync(file.fileno())


def files_under(
    folder: Path, extensions: Collection[str], *, most_folders: int | None = None
) -> Iterator[Path]:
    return map(Path, names_under(str(folder), extensions, most_folders=most_folders))


def names_under(
    folder: str, extensions: Collection[str], *, most_folders: int | None = None
) -> Iterator[str]:
    """Yield files nearest the top first, through links, but not from hidden folders."""
    endings = tuple(extensions)
    waiting, visited = deque([folder]), set[tuple[int, int | str]]()
    while waiting and len(visited) != most_folders:
        with suppress(OSError):
            status = os.stat(parent := waiting.popleft())
            # Links can form a loop. Some network drives give every folder the inode 0.
            if (place := (status.st_dev, status.st_ino or parent)) in visited:
                continue
            visited.add(place)
            for entry in sorted(os.scandir(parent), key=lambda entry: entry.name):
                if entry.name.lower().endswith(endings) and entry.is_file():
                    if not entry.name.startswith("._"):  # macOS keeps metadata in these.
                        yield entry.path
                elif not entry.name.startswith(".") and entry.is_dir():
                    waiting.append(entry.path)
