"""Write M3U files, and keep the versions that they replace."""

import re
import shutil
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from ..errors import ConflictError, SoundalikeError, writing_to
from ..replacing import check_free, replacing, write_file
from . import M3U_EXTENSIONS, NOTE, SUGGESTED, Entry
from .text import encode

# Players pass over hidden folders, and over files with this extension.
BACKUP_FOLDER, BACKUP_EXTENSION = ".soundalike-backups", ".bak"
CONTROL = re.compile("[\0-\x1f\x7f\x85\u2028\u2029]")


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


def write_playlist(path: Path, entries: Iterable[Entry], *, replace: bool = False) -> None:
    check_target(path, replace=replace)
    write_file(path, m3u(entries))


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
