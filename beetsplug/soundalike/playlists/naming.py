"""File names for playlists."""

import os
import re
from collections.abc import Callable
from itertools import count
from pathlib import Path

from ..errors import SoundalikeError
from . import M3U_EXTENSIONS

UNFIT = re.compile(r'[\0-\x1f\x7f/\\<>:"|?*]')
WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)
LONGEST_BYTES = 200


def file_stem(name: str) -> str:
    """Safe on any file system, and neither hidden nor a path."""
    stem = UNFIT.sub("_", name).encode()[:LONGEST_BYTES].decode(errors="ignore")
    stem = stem.strip(". ") or "Playlist"
    return f"_{stem}" if WINDOWS_DEVICE.match(stem) else stem


def file_name(typed: str) -> str:
    if not (typed := typed.strip()):
        raise SoundalikeError("a file needs a name")
    stem, extension = os.path.splitext(typed)
    if extension.lower() not in M3U_EXTENSIONS:
        stem, extension = typed, ".m3u"
    return file_stem(stem) + extension


def free_path(
    folder: Path, name: str, is_free: Callable[[Path], bool] = lambda p: not os.path.lexists(p)
) -> Path:
    """MPD lists only .m3u files in its playlist folder, and reads them as UTF-8."""
    paths = (folder / f"{file_stem(name)}{f' {n}' * (n > 1)}.m3u" for n in count(1))
    return next(filter(is_free, paths))
