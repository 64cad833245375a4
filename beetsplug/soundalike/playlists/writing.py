"""Write and name M3U files, and keep the versions that they replace."""

import os
import re
import shutil
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import datetime
from itertools import count
from pathlib import Path

from ..disk import check_free, replacing, write_file
from ..errors import ConflictError, SoundalikeError, writing_to
from ..limits import M3U_EXTENSIONS
from . import NOTE, SUGGESTED, Entry
from .text import encode

# Players pass over hidden folders, and over files with this extension.
BACKUP_FOLDER, BACKUP_EXTENSION = ".soundalike-backups", ".bak"
CONTROL = re.compile("[\0-\x1f\x7f\x85\u2028\u2029]")

UNFIT = re.compile(r'[\0-\x1f\x7f/\\<>:"|?*]')
WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)
LONGEST_BYTES = 200


def as_line(text: str) -> str:
    return CONTROL.sub(" ", text)


def lines_of(entry: Entry) -> list[str]:
    length = round(entry.seconds) if entry.seconds else -1
    label, location = as_line(entry.label), as_line(entry.location)
    lines = [f"#EXTINF:{length},{label}", location]
    return [SUGGESTED + label, *lines] if entry.suggested else lines


def noted(text: str, line_end: str) -> str:
    return text + NOTE + line_end if SUGGESTED in text and NOTE not in text else text


def m3u(entries: Iterable[Entry]) -> bytes:
    lines = [line for entry in entries for line in lines_of(entry)]
    return encode(noted("\n".join(["#EXTM3U", *lines, ""]), "\n"))


def check_target(path: Path, *, replace: bool) -> None:
    if path.suffix.lower() not in M3U_EXTENSIONS:
        raise SoundalikeError(f"{path}: a playlist's name must end in .m3u or .m3u8")
    check_free(path, replace=replace)


def replace_keeping(path: Path, old: bytes | None, new: bytes) -> Path | None:
    """Write `new` over `old`, and return where `old` is kept, if they differ."""
    if old == new:
        return None
    if old is None:
        write_file(path, new)
        return None
    now = datetime.now().strftime("%Y-%m-%d %H.%M.%S.%f")
    backup = path.parent / BACKUP_FOLDER / f"{path.stem[:50]} {now}{path.suffix}{BACKUP_EXTENSION}"
    with writing_to(backup):
        backup.parent.mkdir(exist_ok=True)
    write_file(backup, old)
    with suppress(OSError):  # Some file systems have no modes.
        shutil.copymode(path, backup)
    with replacing(path) as draft:
        draft.write_bytes(new)
        if path.read_bytes() != old:
            raise ConflictError(f"{path} has just been changed by another program: try again")
    return backup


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
    stems = (f"{file_stem(name)} {n}" if n > 1 else file_stem(name) for n in count(1))
    return next(filter(is_free, (folder / f"{stem}.m3u" for stem in stems)))
