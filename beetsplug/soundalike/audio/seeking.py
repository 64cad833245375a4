"""Seek in the formats that FFmpeg would read from the top to get anywhere."""

import re
import struct
from bisect import bisect_right
from collections.abc import Iterator

from .untagged import Untagged

DSF_HEADER = struct.Struct("<52xI8xQI16x")
WAVPACK_BLOCK = re.compile(rb"wvpk.{4}[\x02-\x10]\x04.{6}(.{4}).{4}(.{4})", re.DOTALL)
WAVPACK_FIRST_OF_FRAME = 1 << 11
WAVPACK_STEP = 2**16
WAVPACK_LARGEST_GAP = 2**22


def dsf_blocks(file: Untagged, start: float, seconds: float) -> Iterator[bytes]:
    """Yield the whole blocks from `start` on. They are all of one size."""
    file.seek(0)
    channels, samples, channel_bytes = DSF_HEADER.unpack(file.read(DSF_HEADER.size))
    blocks, size = samples // (8 * channel_bytes), channels * channel_bytes
    first = int(blocks * start / seconds)
    file.seek(DSF_HEADER.size + first * size)
    for _ in range(first, blocks):
        if len(block := file.read(size)) < size:
            return
        yield block


def wavpack_offset(file: Untagged, sample: int) -> int:
    """Return where a block begins that lies shortly before `sample`."""
    places = range(0, file.size, WAVPACK_STEP)
    after = bisect_right(places, sample, key=lambda place: _next_block(file, place)[0])
    return _next_block(file, places[max(after - 1, 0)])[1]


def _next_block(file: Untagged, place: int) -> tuple[int, int]:
    """Return the first sample and the offset of the first block from `place` on."""
    file.seek(place)
    data = b""
    while len(data) < WAVPACK_LARGEST_GAP and (more := file.read(max(len(data) // 2, 8192))):
        data += more
        for block in WAVPACK_BLOCK.finditer(data):
            sample, flags = (int.from_bytes(field, "little") for field in block.groups())
            if flags & WAVPACK_FIRST_OF_FRAME:
                return sample, place + block.start()
    return 2**63, place
