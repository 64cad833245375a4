"""Change the entries of a user's M3U file, and nothing else in it."""

import codecs
import re
from collections.abc import Iterable
from itertools import filterfalse

from ..errors import SoundalikeError
from . import SUGGESTED, Entry
from .reading import parse_playlist
from .text import decode
from .writing import lines_of

LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)")
LINE_END = re.compile(r"\r\n|\r|\n")
OUR_LINE = re.compile(rf"\s*(#EXTINF:|{SUGGESTED}|[^#\s])", re.IGNORECASE)
ENTRY_LINE = re.compile(rf"{OUR_LINE.pattern}|\s*#EXT(GRP|VLCOPT)", re.IGNORECASE)
BYTE_ORDER_MARKS = {
    codecs.BOM_UTF8: "utf_8",
    codecs.BOM_UTF16_LE: "utf_16_le",
    codecs.BOM_UTF16_BE: "utf_16_be",
}


def rewritten(data: bytes, entries: Iterable[tuple[int | None, Entry]]) -> bytes:
    """Return the file with these entries, each with its old place in it if it had one.

    Comments move with the entry below them, except those at the top and the end.
    """
    text, encoding = decode(data)
    old_entries = parse_playlist(data, ".m3u")
    entries, line_end = list(entries), found[0] if (found := LINE_END.search(text)) else "\n"
    if entries == list(enumerate(old_entries)):
        return data
    lines, blocks, end = _sections(text if text.endswith(("\r", "\n")) else text + line_end)
    for place, entry in entries:
        if place is not None and old_entries[place] == entry:
            lines += blocks[place]
            continue
        if entry.location != entry.location.encode(encoding, "replace").decode(encoding):
            raise SoundalikeError(
                f"the file's encoding, Windows-1252, cannot spell {entry.location}: "
                "convert it to UTF-8, or save a copy"
            )
        lines += [] if place is None else filterfalse(OUR_LINE.match, blocks[place])
        bare = "#EXT" not in text and not entry.suggested  # A plain list of paths stays one.
        lines += [line + line_end for line in lines_of(entry)[-1 if bare else 0 :]]
    mark = next(filter(data.startswith, BYTE_ORDER_MARKS), b"")
    return mark + "".join(lines + end).encode(BYTE_ORDER_MARKS.get(mark, encoding), "replace")


def _sections(text: str) -> tuple[list[str], list[list[str]], list[str]]:
    """Split a file into its top, the lines of each entry, and its end."""
    lines = LINE.findall(text)
    first = next((i for i, line in enumerate(lines) if ENTRY_LINE.match(line)), len(lines))
    blocks: list[list[str]] = [[]]
    for line in lines[first:]:
        blocks[-1].append(line)
        if line.strip() and not line.strip().startswith("#"):
            blocks.append([])
    return lines[:first], blocks[:-1], blocks[-1]
