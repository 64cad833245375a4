"""Read M3U, M3U8, PLS and XSPF files."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from ..errors import SoundalikeError
from . import SUGGESTED, Entry
from .text import decode, read_bytes

LARGEST_MB = 50
EXTINF = re.compile(r'#EXTINF:\s*([\d.]*)(?:[^,"]|"[^"]*")*,(.*)', re.IGNORECASE)
PLS_FIELD = re.compile(r"(file|title|length)(\d{1,9})\s*=\s*(.*)", re.IGNORECASE)


def read_playlist(path: Path) -> list[Entry]:
    return parse_playlist(playlist_bytes(path), path.suffix)


def playlist_bytes(path: Path) -> bytes:
    return read_bytes(path, largest_mb=LARGEST_MB)


def parse_playlist(data: bytes, extension: str) -> list[Entry]:
    parse = {".pls": _pls_entries, ".xspf": _xspf_entries}.get(extension.lower(), _m3u_entries)
    return list(parse(decode(data)[0]))


def _lines(text: str) -> Iterator[str]:
    # str.splitlines would also split at characters that file names may hold.
    return filter(None, map(str.strip, re.split(r"[\r\n]+", text)))


def _seconds(text: str, unit: float = 1) -> float | None:
    return float(text) * unit if re.fullmatch(r"\d{1,9}(\.\d+)?", text) else None


def _m3u_entries(text: str) -> Iterator[Entry]:
    info = marked = None
    for line in _lines(text):
        if line.startswith(SUGGESTED):
            marked = line.removeprefix(SUGGESTED).strip()
        elif line.startswith("#"):
            info = EXTINF.match(line) or info
        else:
            length, label = map(str.strip, info.groups()) if info else ("", "")
            # A mark that has lost its entry names another track than the next one.
            yield Entry(line, label, _seconds(length), suggested=marked == label)
            info = marked = None


def _pls_entries(text: str) -> Iterator[Entry]:
    numbered: dict[int, dict[str, str]] = defaultdict(dict)
    for field in filter(None, map(PLS_FIELD.match, _lines(text))):
        numbered[int(field[2])][field[1].lower()] = field[3]
    for _, fields in sorted(numbered.items()):
        if fields.get("file"):
            yield Entry(fields["file"], fields.get("title", ""), _seconds(fields.get("length", "")))


def _xspf_entries(text: str) -> Iterator[Entry]:
    if "<!ENTITY" in text:
        raise SoundalikeError("it defines XML entities, which are not accepted: export it again")
    try:
        root = ElementTree.fromstring(text.strip())
    except ElementTree.ParseError as error:
        raise SoundalikeError(f"it is not valid XML: {error}") from error
    for track in root.iterfind("{*}trackList/{*}track"):
        location, artist, title, milliseconds = (
            track.findtext(f"{{*}}{name}", "").strip()
            for name in ("location", "creator", "title", "duration")
        )
        label = " - ".join(filter(None, [artist, title]))
        if location or label:
            yield Entry(location or label, label, _seconds(milliseconds, 0.001))
