"""A user's file as text.

Bytes that are not UTF-8 may be of any code page, and a short list of names does not say which.
They are kept as surrogates, so that they can be written back, and are read as Windows-1252.
"""

import codecs
import io
import re
from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from ..errors import SoundalikeError, UnreadableError

BYTE_ORDER_MARKS = {
    codecs.BOM_UTF8: "utf_8",
    codecs.BOM_UTF16_LE: "utf_16_le",
    codecs.BOM_UTF16_BE: "utf_16_be",
    b"": "utf_8",
}
LEGACY_BYTE = re.compile("[\udc80-\udcff]")
PIECE_CHARACTERS = 2**16


def read_bytes(path: Path, *, largest_mb: int) -> bytes:
    try:
        check_size(path.stat().st_size, largest_mb)
        with path.open("rb") as file:
            return file.read(largest_mb * 10**6)
    except OSError as error:
        raise UnreadableError(f"it cannot be read: {error.strerror}") from error


def check_size(size: int, largest_mb: int) -> None:
    if size > largest_mb * 10**6:
        raise SoundalikeError(f"it is over the limit of {largest_mb} MB: split it")


def decode_in_pieces(file: IO[bytes]) -> Generator[str]:
    """For a file that is only read. Every line ends in a line feed."""
    mark = _mark_of(file.read(len(codecs.BOM_UTF8)))
    file.seek(len(mark))
    with io.TextIOWrapper(file, BYTE_ORDER_MARKS[mark], "surrogateescape") as text, _decoding():
        while piece := _checked(text.read(PIECE_CHARACTERS)):
            if is_legacy(piece):
                piece = "".join(map(readable, piece.splitlines(keepends=True)))
                if "\N{REPLACEMENT CHARACTER}" in piece:
                    raise SoundalikeError(
                        "its encoding is neither Unicode nor Windows-1252: save it as UTF-8"
                    )
            yield piece


def decode_exactly(data: bytes) -> tuple[str, bytes]:
    """Return what `encode` turns into the same bytes."""
    mark = _mark_of(data)
    with _decoding():
        text = data.removeprefix(mark).decode(BYTE_ORDER_MARKS[mark], "surrogateescape")
    return _checked(text), mark


def encode(text: str, mark: bytes = b"") -> bytes:
    return mark + text.encode(BYTE_ORDER_MARKS[mark], "surrogateescape")


def exact(data: bytes) -> str:
    """The reverse of `encode`, for a part of a file."""
    return data.decode(errors="surrogateescape")


def is_legacy(text: str) -> bool:
    return bool(LEGACY_BYTE.search(text))


def readable(line: str) -> str:
    return encode(line).decode("cp1252", "replace") if is_legacy(line) else line


def _mark_of(data: bytes) -> bytes:
    return next(filter(data.startswith, BYTE_ORDER_MARKS))


@contextmanager
def _decoding() -> Generator[None]:
    try:
        yield
    except UnicodeDecodeError as error:
        raise SoundalikeError("it is not valid UTF-16: save it as UTF-8") from error


def _checked(text: str) -> str:
    if "\0" in text:
        raise SoundalikeError("it is not text in UTF-8, UTF-16 or Windows-1252: save it as UTF-8")
    return text
