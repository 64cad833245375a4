"""Write the odd files that turn up in old collections."""

import struct
import uuid

import av
import mutagen.ogg
import numpy as np
import soxr

from support.audio import RATE, encode

FORMATS = {
    "a.mp3": {"bit_rate": 64_000},
    "a.m4a": {},
    "alac.m4a": {"codec": "alac"},
    "a.flac": {},
    "a.ogg": {"codec": "vorbis", "layout": "stereo", "rate": 44_100},
    "a.opus": {"codec": "libopus", "rate": 48_000},
    "a.wav": {},
    "a.aiff": {},
    "a.wv": {},
    "a.wma": {"bit_rate": 64_000},
}


BARE_MP3 = {"write_xing": "0", "id3v2_version": "0"}


DSD_RATE = 2_822_400
DSF_BLOCK = 4096


def edit(path, change):
    """`change` is given the file's bytes, to alter in place."""
    change(data := bytearray(path.read_bytes()))
    path.write_bytes(data)
    return path


def dsd(samples):
    """Each byte has as many bits set as first-order delta-sigma modulation asks for."""
    levels = 4 * (1 + soxr.resample(samples, RATE, DSD_RATE // 8))
    counts = np.diff(np.floor(np.cumsum(levels, dtype=np.float64)), prepend=0).astype(int)
    return np.uint8([0x00, 0x10, 0x18, 0x38, 0x3C, 0x7C, 0x7E, 0xFE, 0xFF])[counts].tobytes()


def dsf(path, seconds, samples_at):
    """Put samples at some times. All else is a hole in the file, which takes no disk."""
    size = seconds * DSD_RATE // 8 // DSF_BLOCK * DSF_BLOCK
    header = struct.pack("<4sQQQ", b"DSD ", 28, 92 + size, 0)
    header += struct.pack("<4sQ6IQ2I", b"fmt ", 52, 1, 0, 1, 1, DSD_RATE, 1, 8 * size, DSF_BLOCK, 0)
    header += struct.pack("<4sQ", b"data", 12 + size)
    with path.open("wb") as file:
        file.write(header)
        for second, samples in samples_at.items():
            file.seek(len(header) + second * DSD_RATE // 8)
            file.write(dsd(samples))
        file.truncate(len(header) + size)
    return path


def ape_repeated(path, original, times):
    """Make a longer APE file of one that has a single frame, as FFmpeg cannot encode it."""
    data = original.read_bytes()
    descriptor, header, table, wave, size = struct.unpack_from("<5I", data, 8)
    frame = data[descriptor + header + table + wave :][:size]
    frame += bytes(-size % 4)
    top = bytearray(data[: descriptor + header])
    (blocks,) = struct.unpack_from("<I", top, descriptor + 8)
    struct.pack_into("<3I", top, 16, 4 * times, 0, times * len(frame))
    struct.pack_into("<3I", top, descriptor + 4, blocks, blocks, times)
    starts = len(top) + 4 * times + len(frame) * np.arange(times)
    path.write_bytes(top + starts.astype("<u4").tobytes() + frame * times)
    return path


def flac_without_length(path, samples):
    def forget(data):
        data[22:26] = bytes(4)  # The count of samples in STREAMINFO.

    return edit(encode(path, samples), forget)


def with_bad_frames(path):
    def damage(data):
        rng = np.random.default_rng(0)
        for start in int(0.25 * len(data)), int(0.58 * len(data)):
            data[start : start + 600] = rng.bytes(600)
        data += rng.bytes(5000)

    return edit(path, damage)


def joined(path, parts):
    """`parts` pairs samples with their own options for `encode`."""
    path.write_bytes(b"".join(encode(path, part, **how).read_bytes() for part, how in parts))
    return path


def mp3_that_changes_format(path, samples):
    first, second = np.array_split(samples, 2)
    bare = {"options": BARE_MP3, "bit_rate": 64_000}
    return joined(path, [(first, bare), (second, {**bare, "rate": 44_100, "layout": "stereo"})])


def remuxed(path, original, *, picture_first=False, payload=bytes):
    with av.open(original) as source, av.open(path, "w", source.format.name.split(",")[0]) as out:
        if picture_first:
            picture = out.add_stream("mjpeg", width=16, height=16, pix_fmt="yuvj420p")
        sound = out.add_stream_from_template(source.streams.audio[0])
        if picture_first:
            out.mux(picture.encode(av.VideoFrame(16, 16, "yuvj420p")) + picture.encode(None))
        for packet in filter(lambda packet: packet.size, source.demux()):
            packet.update(payload(bytes(packet)))
            packet.stream = sound
            out.mux(packet)
    return path


def encrypted(path, original):
    """Keep each packet's header, as DRM does, and scramble the rest."""
    rng = np.random.default_rng(0)
    return remuxed(path, original, payload=lambda data: data[:4] + rng.bytes(len(data) - 4))


def with_wma_drm_header(path):
    fields = b"".join(
        struct.pack("<I", 4) + text for text in (b"abcd", b"DRM\0", b"id\0\0", bytes(4))
    )
    kind = uuid.UUID("2211B3FB-BD23-11D2-B4B7-00A0C955FC6E")  # Content encryption.
    added = kind.bytes_le + struct.pack("<Q", 24 + len(fields)) + fields

    def insert(data):
        size, count = struct.unpack_from("<QI", data, 16)
        struct.pack_into("<QI", data, 16, size + len(added), count + 1)
        data[30:30] = added

    return edit(path, insert)


def vorbis_with_repeated_headers(path, samples):
    with encode(path, samples, **FORMATS["a.ogg"]).open("rb") as file:
        first, second = mutagen.ogg.OggPage(file), mutagen.ogg.OggPage(file)
        audio = file.read()
    repeat = mutagen.ogg.OggPage()
    repeat.serial, repeat.sequence = first.serial, 2
    repeat.packets = first.packets + second.packets
    path.write_bytes(first.write() + second.write() + repeat.write() + audio)
    return path


def vorbis_with_split_packets(path, samples):
    """As older encoders wrote it, each page ends in the midst of a packet."""
    with av.open(encode(path, samples, **FORMATS["a.ogg"])) as container:
        packets = [(bytes(p), p.pts + p.duration) for p in container.demux() if p.size]
    with path.open("rb") as file:
        pages = [mutagen.ogg.OggPage(file), mutagen.ogg.OggPage(file)]
    rest = []
    for start in range(0, len(packets), 16):
        (page := mutagen.ogg.OggPage()).serial, page.sequence = pages[0].serial, len(pages)
        *whole, (last, end) = packets[start : start + 16]
        page.continued, page.packets = bool(rest), rest + [data for data, _ in whole]
        page.last = page.complete = start + 16 >= len(packets)
        last = last.ljust(256, b"\0")  # A page ends within a packet only after 255 bytes.
        page.packets.append(last if page.last else last[:255])
        page.position, rest = end if page.last else whole[-1][1], [last[255:]]
        pages.append(page)
    path.write_bytes(b"".join(page.write() for page in pages))
    return path
