"""Change the entries of a user's M3U file, and nothing else in it.

A file is a frame around blocks. A block is an entry's lines, with the comments above them.
"""

import re
from collections.abc import Iterable

from msgspec import Struct, structs

from ..errors import EncodingError
from . import SUGGESTED, Entry
from .reading import EXTINF, m3u_entries, readable_entry
from .text import decode_exactly, encode, exact, is_legacy
from .writing import lines_of, noted

LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)")
LINE_END = re.compile(r"\r\n|\r|\n")
LOCATION = re.compile(r"(?<![^\r\n])([^\S\r\n]*)[^#\s](?:[^\r\n]*\S)?")
# Left behind, these would describe the next entry.
OWN_LINE = re.compile(
    rf"\s*({SUGGESTED}|#EXT(INF|VLCOPT|BYT|ALB|ART|GENRE):|#KODIPROP:|[^#\s])", re.IGNORECASE
)
FIRST_LINE = re.compile(rf"\s*({SUGGESTED}|#EXT(INF|VLCOPT|GRP)|[^#\s])", re.IGNORECASE)


class Frame(Struct, frozen=True, omit_defaults=True):
    """What a file holds besides its entries, and how it writes them."""

    top: bytes = b"#EXTM3U\n"
    end: bytes = b""
    byte_order_mark: bytes = b""
    line_end: str = "\n"
    legacy: bool = False
    """Nothing in it is UTF-8 beyond ASCII, and something is not."""
    bare: bool = False
    """It is a plain list of paths."""

    def in_utf8(self) -> "Frame":
        return structs.replace(self, byte_order_mark=b"", legacy=False)

    def extended(self) -> "Frame":
        """With the first line that labels need."""
        header = f"#EXTM3U{self.line_end}".encode() if b"#EXTM3U" not in self.top else b""
        return structs.replace(self, top=header + self.top, bare=False)

    def around(self, blocks: Iterable[bytes]) -> bytes:
        text = exact(b"".join([self.top, *blocks, self.end]))
        return encode(noted(text, self.line_end), self.byte_order_mark)

    def block(self, entry: Entry, old: bytes = b"") -> bytes:
        """Write an entry, changing only those of its old lines that differ."""
        was = entry_in(old)
        if was and (entry == was or (self.legacy and entry == readable_entry(was))):
            return old
        if not was and old:
            return old + self.block(entry)
        *_, info, location = lines_of(entry)
        *lines, old_location = _lines(old) or [""]
        lines = [line for line in lines if not line.lstrip().startswith(SUGGESTED)]
        labelled = [i for i, line in enumerate(lines) if EXTINF.match(line.strip())]
        at = labelled[-1] if labelled else len(lines)
        if not labelled and (entry.suggested or not (self.bare or old)):
            lines.append(self._line(info))
        elif labelled and was and was.label != entry.label:
            lines[at] = self._line(_relabelled(lines[at], was.label, info))
        if entry.suggested:
            lines.insert(at, self._line(lines_of(entry)[0]))
        if was and was.location == entry.location:
            return encode("".join([*lines, old_location]))
        if self.legacy and not is_legacy(location) and not _fits_windows_1252(location):
            raise EncodingError(
                f"the file's encoding is not UTF-8, and cannot spell {location}: "
                "convert it to UTF-8, or save it under another name"
            )
        return encode("".join([*lines, self._line(location)]))

    def _line(self, text: str) -> str:
        if self.legacy and not is_legacy(text):
            text = exact(text.encode("cp1252", "replace"))
        return text + self.line_end


def split(data: bytes) -> tuple[Frame, list[bytes]]:
    text, mark = decode_exactly(data)
    line_end = found[0] if (found := LINE_END.search(text)) else "\n"
    lines = LINE.findall(text if not text or text.endswith(("\r", "\n")) else text + line_end)
    first = next((i for i, line in enumerate(lines) if FIRST_LINE.match(line)), len(lines))
    parts: list[list[str]] = [lines[:first], []]
    for line in lines[first:]:
        parts[-1].append(line)
        if LOCATION.match(line):
            parts.append([])
    top, *blocks, end = (encode("".join(part)) for part in parts)
    legacy = is_legacy(text) and all(line.isascii() or is_legacy(line) for line in lines)
    return Frame(top, end, mark, line_end, legacy, bare="#EXT" not in text), blocks


def rewritten(data: bytes, entries: Iterable[tuple[int | None, Entry]]) -> bytes:
    """Return the file with these entries, each with its old place in it if it had one."""
    frame, blocks = split(data)
    return frame.around(
        frame.block(entry, b"" if place is None else blocks[place]) for place, entry in entries
    )


def relocated(data: bytes, locations: Iterable[str]) -> bytes:
    """Return the file with a new location for each entry, and every other byte as it was."""
    (text, mark), coming = decode_exactly(data), iter(locations)
    return encode(LOCATION.sub(lambda line: line[1] + next(coming), text), mark)


def marked_like(old: Entry, fresh: Entry) -> Entry:
    """A mark names its entry by the label, so one that has none takes that too."""
    if fresh.suggested and not old.label:
        return fresh._replace(location=old.location)
    return old._replace(suggested=fresh.suggested)


def entry_in(block: bytes) -> Entry | None:
    """As it is spelled, whatever its encoding."""
    return next(m3u_entries(exact(block)), None)


def comments_in(block: bytes) -> bytes:
    return encode("".join(line for line in _lines(block) if not OWN_LINE.match(line)))


def without_comments(block: bytes) -> bytes:
    return encode("".join(filter(OWN_LINE.match, _lines(block))))


def _lines(block: bytes) -> list[str]:
    return LINE.findall(exact(block))


def _relabelled(line: str, label: str, info: str) -> str:
    """Keep the length and any attributes, which come before the label."""
    return line.rstrip().removesuffix(label) + info.partition(",")[2]


def _fits_windows_1252(text: str) -> bool:
    return text == text.encode("cp1252", "replace").decode("cp1252")
