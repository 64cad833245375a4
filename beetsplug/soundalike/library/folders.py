"""Make a private library list what a folder holds, without touching the files."""

import os
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from beets.library import Item, Library, ReadError
from beets.util import displayable_path

AUDIO_EXTENSIONS = {
    *(".mp3", ".m4a", ".m4b", ".mp4", ".aac", ".alac", ".flac", ".ogg", ".oga", ".opus"),
    *(".wav", ".aif", ".aiff", ".aifc", ".wv", ".ape", ".mpc", ".wma", ".dsf"),
}


def mirror(lib: Library, *folders: Path) -> list[str]:
    """Add, update and drop items to match `folders`. Return the files beets cannot read."""
    listed = {item.filepath: item for item in lib.items()}
    unreadable = []
    albums = defaultdict(list)
    for path in chain.from_iterable(map(_audio_files, folders)):
        try:
            if path in listed and listed[path].mtime == listed[path].current_mtime():
                del listed[path]
                continue
            item = Item.from_path(path)
        except (ReadError, OSError):
            unreadable.append(displayable_path(path))
            continue
        item.title = item.title or displayable_path(path.stem)
        albums[path.parent, item.album].append(item)
    with lib.transaction():
        for outdated in listed.values():
            outdated.remove(delete=False)
        for items in albums.values():
            lib.add_album(items)
    return unreadable


def _audio_files(folder: Path) -> Iterator[Path]:
    visited = set()
    for parent, subfolders, names in os.walk(folder, followlinks=True):
        if (real := os.path.realpath(parent)) in visited:  # Links can form a loop.
            subfolders.clear()
            continue
        visited.add(real)
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        for path in (Path(parent, name) for name in sorted(names)):
            hidden = path.name.startswith("._")  # macOS keeps file metadata in these.
            if path.suffix.lower() in AUDIO_EXTENSIONS and not hidden and path.is_file():
                yield path
