"""Make a private library list what a folder holds, without touching the files."""

from collections import defaultdict
from pathlib import Path

from beets.library import Item, Library, ReadError
from beets.util import displayable_path

from ..walking import files_under

AUDIO_EXTENSIONS = {
    *(".mp3", ".m4a", ".m4b", ".mp4", ".aac", ".alac", ".flac", ".ogg", ".oga", ".opus"),
    *(".wav", ".aif", ".aiff", ".aifc", ".wv", ".ape", ".mpc", ".wma", ".dsf"),
}


def mirror(lib: Library, *folders: Path) -> list[str]:
    """Add, update and drop items to match `folders`. Return the files beets cannot read."""
    listed = {item.filepath: item for item in lib.items()}
    unreadable = []
    albums = defaultdict(list)
    for path in (path for folder in folders for path in files_under(folder, AUDIO_EXTENSIONS)):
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
