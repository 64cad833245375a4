"""List the playlist and history files that the settings name."""

import os
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatch
from pathlib import Path

from ...playlists import EXTENSIONS
from ...settings import Settings
from ...walking import names_under
from . import Source

# A query looks this far for new playlists, as they may lie among all the music.
QUICK_LOOK_FOLDERS = 200


def candidates(settings: Settings, before: Iterable[Source], *, thorough: bool) -> dict[str, bool]:
    """Map each file to whether it is history. Path objects would take a query too long."""
    known = [os.fsdecode(source.path) for source in before if not source.is_history]
    globs = settings.playlists_ignore
    playlists = (
        path
        for root in settings.playlists
        for path in _playlists_in(str(root), known, thorough=thorough)
        if not (globs and _ignored(Path(path), root, globs))
    )
    return dict.fromkeys(playlists, False) | dict.fromkeys(map(str, settings.history), True)


def _playlists_in(root: str, known: Sequence[str], *, thorough: bool) -> Iterator[str]:
    if os.path.isfile(root) or root in known:
        yield root
        return
    inside = os.path.join(root, "")
    found = set(
        names_under(root, EXTENSIONS, most_folders=None if thorough else QUICK_LOOK_FOLDERS)
    )
    unseen = {path for path in known if path not in found and path.startswith(inside)}
    # Folders that hold known playlists are the likeliest to get new ones.
    for folder in sorted(set(map(os.path.dirname, unseen)))[:QUICK_LOOK_FOLDERS]:
        found.update(names_under(folder, EXTENSIONS, most_folders=1))
    yield from (path for path in found | unseen if path[path.rfind(os.sep) + 1] != ".")


def _ignored(path: Path, root: Path, globs: Sequence[str]) -> bool:
    relative = path.relative_to(root)
    names = [str(path), relative.as_posix(), path.name, *relative.parts]
    return any(fnmatch(name, os.path.expanduser(glob)) for glob in globs for name in names)
