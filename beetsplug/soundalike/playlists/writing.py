"""Write M3U files that other programs can resolve."""

import os
import re
import shutil
import uuid
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote

from ..errors import SoundalikeError
from . import SUGGESTED, Entry

# A line of UTF-8 can hold neither line breaks nor the bytes of another encoding.
UNWRITABLE = re.compile("[\0-\x1f\x7f\x85\u2028\u2029\ud800-\udfff]")


def check_target(path: Path, *, replace: bool) -> None:
    if path.suffix.lower() not in {".m3u", ".m3u8"}:
        raise SoundalikeError(f"{path}: a playlist's name must end in .m3u or .m3u8")
    if os.path.lexists(path) and not replace:
        raise SoundalikeError(f"{path} exists: add --force to replace it")


def location_of(track: str, base: str | None, prefix: str = "") -> str:
    """Spell a track's path relative to `base`, or whole if there is none."""
    location = _relative(track, base) if base else track
    if "://" in prefix:
        location = quote(os.fsencode(location))
    elif "\\" in prefix:
        location = location.replace("/", "\\")
    if prefix:
        separator = "\\" if "\\" in prefix else "/"
        location = prefix + separator * prefix[-1].isalnum() + location.lstrip(separator)
    if UNWRITABLE.search(location) or location != location.rstrip():
        return "file://" * location.startswith("/") + quote(os.fsencode(location))
    reads_as_path = not re.match(r"[#\s]", location)
    return location if reads_as_path else f"./{location}"


def _relative(track: str, base: str) -> str:
    if os.path.splitdrive(track)[0].lower() != os.path.splitdrive(base)[0].lower():
        return track
    relative = os.path.relpath(track, base)
    if os.path.realpath(os.path.join(base, relative)) != os.path.realpath(track):
        # ".." leaves a linked folder from where it really is.
        relative = os.path.relpath(track, os.path.realpath(base))
    return relative.replace(os.sep, "/")


def write_playlist(path: Path, entries: Iterable[Entry], *, replace: bool = False) -> None:
    """Write the whole file or leave what was there."""
    lines = ["#EXTM3U"]
    for location, label, seconds, suggested in entries:
        length = round(seconds) if seconds else -1
        label = UNWRITABLE.sub(" ", label)
        lines += [SUGGESTED + label] * suggested + [f"#EXTINF:{length},{label}", location]
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        try:
            with draft.open("xb") as file:
                file.write("\n".join([*lines, ""]).encode())
                file.flush()
                os.fsync(file.fileno())
            check_target(path, replace=replace)
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise SoundalikeError(f"cannot write {path}: {error.strerror}") from error
