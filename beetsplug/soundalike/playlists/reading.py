"""Read M3U, M3U8, PLS and XSPF files, and Exportify's CSV."""

import io
import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO
from xml.etree import ElementTree

from ..errors import SoundalikeError
from ..limits import LARGEST_PLAYLIST_MB, PLAYLIST_EXTENSIONS
from ..phrases import one_line
from . import SUGGESTED, Entry
from .text import check_size, decode_exactly, read_bytes, readable

EXTINF = re.compile(r'#EXTINF:\s*([\d.]*)(?:[^,"]|"[^"]*")*,(.*)', re.IGNORECASE)
PLS_FIELD = re.compile(r"(file|title|length)(\d{1,9})\s*=\s*(.*)", re.IGNORECASE)
# A file's name, or a URL or path without what separates the values of a table.
LIKE_A_PATH = re.compile(r'.*\.[a-z]\w{1,4}"?$|[^,;"\t<]*[/\\:][^,;"\t]*$', re.IGNORECASE)


def playlist_bytes(path: Path) -> bytes:
    if (
        path.suffix.lower() not in PLAYLIST_EXTENSIONS
        and path.stat().st_size > LARGEST_PLAYLIST_MB * 10**6
    ):
        raise unknown_kind(path.suffix)
    return read_bytes(path, largest_mb=LARGEST_PLAYLIST_MB)


def piped_bytes(pipe: BinaryIO) -> bytes:
    data = pipe.read(LARGEST_PLAYLIST_MB * 10**6 + 1)
    check_size(len(data), LARGEST_PLAYLIST_MB)
    return data


def parse_exactly(data: bytes, extension: str) -> list[Entry]:
    """Return entries that can be written back in the bytes that they had."""
    if (extension := extension.lower()) not in PLAYLIST_EXTENSIONS:
        extension = _format_of(data, extension)
    text = decode_exactly(data)[0]
    if extension == ".xspf":
        return list(_xspf_entries(readable(text)))
    if extension == ".pls":
        return list(_pls_entries(text))
    if extension == ".csv":
        return _exportify_entries(text)
    entries = list(m3u_entries(text))
    paths = sum(bool(LIKE_A_PATH.match(entry.location)) for entry in entries)
    if "#EXT" not in text and 2 * paths < len(entries):
        raise unknown_kind(extension)
    return entries


def readable_entry(entry: Entry) -> Entry:
    return Entry(readable(entry.location), readable(entry.label), entry.seconds, entry.suggested)


def unknown_kind(extension: str) -> SoundalikeError:
    if extension.lower() == ".cue":
        return SoundalikeError("a CUE sheet lists parts of a file: split it, and import the tracks")
    if extension.lower() == ".csv":
        return SoundalikeError(
            "it is not an M3U, PLS or XSPF playlist, "
            "and lacks Exportify's columns Track Name and Artist Name(s)"
        )
    return SoundalikeError("it is not an M3U, M3U8, PLS or XSPF playlist: export it as one")


def _format_of(data: bytes, extension: str) -> str:
    """For a pipe, or a file under another extension."""
    start = data[:1000].lower()
    if extension == ".cue" or (b"\0" in data and not data.startswith((BOM_UTF16_LE, BOM_UTF16_BE))):
        raise unknown_kind(extension)
    return ".pls" if b"[playlist]" in start else ".xspf" if b"<playlist" in start else ".m3u"


def _lines(text: str) -> Iterator[str]:
    # str.splitlines would also split at characters that file names may hold.
    return filter(None, map(str.strip, re.split(r"[\r\n]+", text)))


def _seconds(text: str, unit: float = 1) -> float | None:
    return float(text) * unit if re.fullmatch(r"\d{1,9}(\.\d+)?", text) else None


def m3u_entries(text: str) -> Iterator[Entry]:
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


def _exportify_entries(text: str) -> list[Entry]:
    from . import exportify  # Few playlists need it.

    if not (layout := exportify.layout_of(text)):
        raise unknown_kind(".csv")
    songs = exportify.songs(io.StringIO(text, newline=""), layout)
    return [Entry(one_line(song.label), one_line(song.label), song.seconds) for song in songs]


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
