"""Recognise the same audio under other tags or another name.

The key is a hash of the file's own bytes. No decoder has a say, so it is the same anywhere.
"""

from collections.abc import Iterator

import xxhash

from .containers import Payload, payload_of
from .untagged import read_at

BLOCK = 2**20
LARGEST_READ_WHOLE = 64 * 2**20
PROBE = 8192
PROBES = 2048  # Of a larger file, such as a ten-hour mix.
PROBES_BESIDE_A_CHECKSUM = 16  # Cutting a FLAC file can leave its checksum as it was.
OGG_HEADER = 26


def audio_key(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:
        payload = payload_of(file)
        digest = xxhash.xxh3_128(str(sum(map(len, payload.spans))).encode())
        for part in _parts(payload):
            data = read_at(file, part.start, len(part))
            digest.update(_without_page_numbers(data) if payload.is_ogg else data)
    return digest.digest()


def _parts(payload: Payload) -> Iterator[range]:
    for span in payload.spans:
        if payload.has_checksum or len(span) > LARGEST_READ_WHOLE:
            count = PROBES_BESIDE_A_CHECKSUM if payload.has_checksum else PROBES
            last = max(len(span) - PROBE, 0)
            yield from (span[last * i // (count - 1) :][:PROBE] for i in range(count))
        else:
            yield from (span[start : start + BLOCK] for start in range(0, len(span), BLOCK))


def _without_page_numbers(data: bytes) -> bytes:
    """Longer tags take more Ogg pages, and all that follow are then numbered anew."""
    return b"".join(page[OGG_HEADER:] for page in data.split(b"OggS"))
