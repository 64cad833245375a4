"""Recognise the same audio under other tags or another name.

The key is a hash of the file's own bytes. No decoder has a say, so it is the same anywhere.
"""

import struct
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

import xxhash

from .untagged import between_tags, read_at

BLOCK = 2**20
LARGEST_READ_WHOLE = 64 * 2**20
PROBE = 8192
PROBES = 2048  # Of a larger file, such as a ten-hour mix.
PROBES_BESIDE_A_CHECKSUM = 16  # Cutting a FLAC file can leave its checksum as it was.
OGG_HEADER = 26

ASF_HEADER = bytes.fromhex("3026b275")
DSF_FORMAT, DSF_DATA = 28, 80
FLAC_INFO = slice(8, 42)
FLAC_CHECKSUM = 26
OGG_PAGE = struct.Struct("<4s2xq12xB")


class Payload(NamedTuple):
    spans: list[range]
    has_checksum: bool = False
    """The spans begin with a checksum of all the samples."""
    is_ogg: bool = False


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


def payload_of(file: BinaryIO) -> Payload:
    """Find the bytes that hold the audio, which no tagger changes."""
    whole = between_tags(file)
    head = read_at(file, whole.start, FLAC_INFO.stop)
    return Payload(
        list(filter(None, _spans(file, whole, head))) or [whole],
        has_checksum=head.startswith(b"fLaC") and any(head[FLAC_CHECKSUM:]),
        is_ogg=head.startswith(b"OggS"),
    )


def _spans(file: BinaryIO, whole: range, head: bytes) -> Iterator[range]:
    """Yield nothing for the formats whose tags lie around the audio, such as MP3."""
    if head.startswith(b"fLaC"):
        yield whole[FLAC_INFO]
        yield _flac_frames(file, whole)
    elif head.startswith(b"OggS"):
        yield _ogg_pages(file, whole)
    elif head.startswith((b"RIFF", b"RF64")):
        yield from _chunks(file, whole, "<4sI", b"fmt ", b"data")
    elif head.startswith(b"FORM"):
        yield from _chunks(file, whole, ">4sI", b"COMM", b"SSND")
    elif head[4:8] == b"ftyp":
        yield from _mp4_media(file, whole)
    elif head.startswith(ASF_HEADER):
        yield whole[int.from_bytes(head[16:24], "little") :]
    elif head.startswith(b"DSD "):
        (size,) = struct.unpack("<4xQ", read_at(file, whole.start + DSF_DATA, 12))
        yield whole[DSF_FORMAT : DSF_DATA + size]


def _flac_frames(file: BinaryIO, whole: range) -> range:
    rest, is_last = whole[4:], False
    while rest and not is_last:
        header = read_at(file, rest.start, 4)
        rest, is_last = rest[4 + int.from_bytes(header[1:], "big") :], header[0] >= 0x80
    return rest


def _ogg_pages(file: BinaryIO, rest: range) -> range:
    """The pages of the headers, which hold the tags, have no time."""
    while rest:
        magic, time, segments = OGG_PAGE.unpack(read_at(file, rest.start, OGG_PAGE.size))
        if magic != b"OggS" or time > 0:
            break
        sizes = read_at(file, rest.start + OGG_PAGE.size, segments)
        rest = rest[OGG_PAGE.size + segments + sum(sizes) :]
    return rest


def _chunks(
    file: BinaryIO, whole: range, layout: str, description: bytes, samples: bytes
) -> list[range]:
    """The chunks of a WAV or AIFF file that describe and hold its samples."""
    found: dict[bytes, range] = {}
    rest = whole[12:]
    while rest and not {description, samples} <= found.keys():
        name, size = struct.unpack(layout, read_at(file, rest.start, 8))
        if not any(name):  # Only padding is left.
            break
        # A recorder that was cut off leaves the size of its samples at 0.
        found[name] = rest[8 : 8 + size] if size else rest[8:]
        rest = rest[8 + size + size % 2 :]
    return [found[description], found[samples]] if {description, samples} <= found.keys() else []


def _mp4_media(file: BinaryIO, rest: range) -> Iterator[range]:
    while rest:
        size, name, long_size = struct.unpack(">I4sQ", read_at(file, rest.start, 16))
        header, size = (16, long_size) if size == 1 else (8, size)
        size = size or len(rest)
        if name == b"mdat":
            yield rest[header:size]
        rest = rest[size:]
