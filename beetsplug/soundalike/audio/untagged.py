"""A view of an audio file without the tags wrapped around it.

FFmpeg seeks in an MP3 by its size in bytes, and hands over trailing tags as
audio. Hiding the tags makes all that it returns independent of retagging, and
saves reading the cover art.
"""

import io
import struct
from functools import lru_cache, partial
from typing import BinaryIO

BLOCK = 8192
CACHED_BLOCKS = 1024
ID3V2_HEADER = 10
ID3V1_SIZE = 128
APE_FOOTER = struct.Struct("<8s4xI4xI8x")


class Untagged:
    """The bytes of `file` after any ID3v2 tag and before any APE or ID3v1 tag."""

    def __init__(self, file: BinaryIO) -> None:
        self.name = file.name  # FFmpeg takes the extension as a hint.
        # A seek in FLAC or Ogg comes back to the same places many times.
        self._block = lru_cache(CACHED_BLOCKS)(partial(_read_block, file))
        span = between_tags(file)
        self._start, self.size = span.start, len(span)
        self._position = 0

    def tell(self) -> int:
        return self._position

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        # A damaged header can point anywhere, and the OS refuses wild offsets.
        self._position = min(max(offset + (0, self._position, self.size)[whence], 0), self.size)
        return self._position

    def read(self, size: int) -> bytes:
        start = self._start + self._position
        size = min(size, self.size - self._position)
        first, skip = divmod(start, BLOCK)
        blocks = map(self._block, range(first, (start + size - 1) // BLOCK + 1))
        data = b"".join(blocks)[skip : skip + size]
        self._position += len(data)
        return data


def between_tags(file: BinaryIO) -> range:
    return range(_audio_start(file), _audio_end(file))


def _read_block(file: BinaryIO, number: int) -> bytes:
    file.seek(number * BLOCK)
    return file.read(BLOCK)


def read_at(file: BinaryIO, offset: int, size: int) -> bytes:
    file.seek(max(offset, 0))
    return file.read(size).ljust(size, b"\0")


def _audio_start(file: BinaryIO) -> int:
    start = 0
    while (header := read_at(file, start, ID3V2_HEADER)).startswith(b"ID3"):
        size = sum((byte & 0x7F) << 7 * i for i, byte in enumerate(header[:5:-1]))
        has_footer = bool(header[5] & 0x10)
        start += size + ID3V2_HEADER * (1 + has_footer)
    return start


def _audio_end(file: BinaryIO) -> int:
    end = file.seek(0, io.SEEK_END)
    if read_at(file, end - ID3V1_SIZE, 3) == b"TAG":
        end -= ID3V1_SIZE
    footer = read_at(file, end - APE_FOOTER.size, APE_FOOTER.size)
    magic, size, flags = APE_FOOTER.unpack(footer)
    if magic == b"APETAGEX":
        has_header = flags >> 31
        end -= size + APE_FOOTER.size * has_header
    return end
