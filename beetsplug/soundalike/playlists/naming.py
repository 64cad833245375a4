"""File names for playlists."""

import os
import re
from collections.abc import Callable
from itertools import count
from pathlib import Path

UNFIT = re.compile(r'[\0-\x1f\x7f/\\<>:"|?*]')
WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)
LONGEST_BYTES = 200


def file_stem(name: str) -> str:
    """Safe on any file system, and neither hidden nor a path."""
    stem = UNFIT.sub("_", name).encode()[:LONGEST_BYTES].decode(errors="ignore")
    stem = stem.strip(". ") or "Playlist"
    return "_" * bool(WINDOWS_DEVICE.match(stem)) + stem


def free_path(
    folder: Path, name: str, is_free: Callable[[Path], bool] = lambda p: not os.path.lexists(p)
) -> Path:
    """MPD lists only .m3u files in its playlist folder, and reads them as UTF-8."""
    paths = (folder / f"{file_stem(name)}{f' {n}' * (n > 1)}.m3u" for n in count(1))
    return next(filter(is_free, paths))
