"""Read M3U and M3U8 files."""

import re
from collections.abc import Iterator
from pathlib import Path

import charset_normalizer

from ..errors import SoundalikeError
from . import Entry

LARGEST_MB = 50
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
EXTINF = re.compile(r'#EXTINF:\s*(\d+(?:\.\d+)?)?(?:[^,"]|"[^"]*")*,(.*)', re.IGNORECASE)


def read_playlist(path: Path) -> list[Entry]:
    if path.suffix.lower() in {".pls", ".xspf"}:
        raise SoundalikeError(f"{path}: only M3U and M3U8 playlists can be read")
    return list(_m3u_entries(_read_text(path)))


def _read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_MB * 10**6 + 1)
    except OSError as error:
        raise SoundalikeError(f"cannot read {path}: {error.strerror}") from error
    if len(data) > LARGEST_MB * 10**6:
        raise SoundalikeError(f"{path} is over the limit of {LARGEST_MB} MB for a playlist")
    readings = charset_normalizer.from_bytes(
        data, cp_isolation=ENCODINGS, threshold=float("inf"), preemptive_behaviour=False
    )
    # Paths are no prose, so the reading that looks tidiest is often the wrong one.
    text = min(readings, key=lambda r: r.encoding == "cp1252", default="\0")
    if "\0" in str(text):
        raise SoundalikeError(f"{path} is not text in UTF-8, UTF-16 or Windows-1252")
    return str(text)


def _m3u_entries(text: str) -> Iterator[Entry]:
    info = None
    # str.splitlines would also split at characters that file names may hold.
    for line in map(str.strip, re.split(r"[\r\n]+", text)):
        if line.startswith("#"):
            info = EXTINF.match(line) or info
        elif line:
            seconds, label = info.groups() if info else (None, "")
            yield Entry(line, label.strip(), float(seconds) if seconds else None)
            info = None
