"""List the files under a folder."""

import os
from collections import deque
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path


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
