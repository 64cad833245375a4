"""Read any stretch of a file with FFmpeg."""

import re
import struct
from bisect import bisect_right
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any, BinaryIO, TypeAlias

import av
from mutagen.asf import ASF

from ...errors import UndecodableError
from ..untagged import Untagged

Packet: TypeAlias = "av.Packet[av.AudioStream]"

FFMPEG_OPTIONS = {
    # Playlist formats are absent, so a text file cannot name other things to open.
    "format_whitelist": "aac,aiff,ape,asf,au,caf,dsf,flac,iff,matroska,mov,mp3,"
    "mpc,mpc8,ogg,tak,tta,w64,wav,wv",
    "protocol_whitelist": "none",
}
FAST_SEEK: Any = av.container.Flags.fast_seek.value  # An int, which older stubs deny.
# Before version 19, which dropped this option, PyAV refuses tags that are not UTF-8.
LENIENT_TAGS: dict[str, Any] = (
    {"metadata_errors": "ignore"} if int(av.__version__.split(".")[0]) < 19 else {}
)
READ_SIZE = 8192  # A seek probes many places, and reads this much at each.
MOST_BAD_PACKETS = 200
LONGEST_PACKET_SECONDS = 300  # A jump in the timestamps shows as a longer one.
# WMA's decoder takes encrypted packets, and makes noise of them.
DRM_MARKS = {"ASF_Protection_Type", "encryption"}
WARM_UP_SECONDS = 0.1  # Lossy decoders need earlier packets to settle.

# FFmpeg would read DSF and WavPack from the top to get anywhere, so we seek in them ourselves.
DSF_HEADER = struct.Struct("<52xI8xQI16x")
WAVPACK_BLOCK = re.compile(rb"wvpk.{4}[\x02-\x10]\x04.{6}(.{4}).{4}(.{4})", re.DOTALL)
WAVPACK_FIRST_OF_FRAME = 1 << 11
WAVPACK_STEP = 2**16
WAVPACK_LARGEST_GAP = 2**22


class FFmpegDecoder:
    def __init__(self, file: BinaryIO, *, exact_seeks: bool = False) -> None:
        self._file = file
        self._open(exact_seeks=exact_seeks)
        self._format = self._container.format.name
        self.is_vorbis = self._stream.codec_context.name == "vorbis"
        self._origin = self._stream.start_time or 0
        self._tick = float(self._stream.time_base or 1)
        self.seconds = max(self._container.duration or 0, 0) / av.time_base
        if self._format == "asf":
            if DRM_MARKS & self._container.metadata.keys():
                self.close()
                raise UndecodableError("protected by DRM")
            # FFmpeg distrusts the header once tags have made the file larger.
            self.seconds = ASF(file.name).info.length  # type: ignore[no-untyped-call, union-attr]
        elif self._format == "mp3" and self._length_is_misjudged():
            self.seconds = self.measure()

    def _length_is_misjudged(self) -> bool:
        """Without a header, FFmpeg takes an MP3's opening bit rate for that of all of it."""
        if re.search(b"Xing|Info|VBRI", Untagged(self._file).read(READ_SIZE)):
            return False
        sizes = [packet.size for packet in islice(self._packets(self.seconds / 2), 50)]
        return bool(sizes) and max(sizes) - min(sizes) > 1  # Padding adds one byte.

    def _open(self, *, exact_seeks: bool = False) -> None:
        self._container = av.open(
            Untagged(self._file),
            "r",
            options=FFMPEG_OPTIONS,
            buffer_size=READ_SIZE,
            **LENIENT_TAGS,
        )
        if self._container.format.name == "mp3" and not exact_seeks:
            # Without this flag a seek reads all that lies before its target.
            self._container.flags |= FAST_SEEK
        streams = [s for s in self._container.streams.audio if s.codec_context]
        if not streams:
            self.close()
            raise UndecodableError
        self._stream = streams[0]
        self._stream.codec_context.thread_count = 1
        self._at_start, self._met_damage = True, False

    def _reopen(self) -> None:
        self.close()
        self._open(exact_seeks=True)

    def close(self) -> None:
        self._container.close()

    def measure(self) -> float:
        self._reopen()  # Fast seeks rely on the stated length.
        ticks = (packet.duration or 0 for packet in self._packets(0))
        return sum(n for n in ticks if n * self._tick < LONGEST_PACKET_SECONDS) * self._tick

    def frames(self, start: float) -> Iterator[av.AudioFrame]:
        skip = min(start, WARM_UP_SECONDS)
        doubt = 0  # Among bad packets, one that decodes does so by chance.
        for packet in self._packets(start - skip):
            try:
                frames = self._stream.decode(packet)
            except av.FFmpegError:
                if (doubt := doubt + 1) > MOST_BAD_PACKETS:
                    return
                continue
            for frame in frames:
                if skip > 0:
                    skip -= frame.samples / frame.sample_rate
                if skip <= 0 and not doubt:
                    yield frame
            doubt = max(doubt - 1, 0)

    def _packets(self, start: float) -> Iterator[Packet]:
        if self._format == "dsf" and start:
            blocks = dsf_blocks(Untagged(self._file), start, self.seconds)
            yield from map(av.Packet, blocks)
            return
        target = self._origin + int(start / self._tick)
        # Where a seek to the top of a Vorbis file lands depends on FFmpeg's version.
        if self._met_damage or (self.is_vorbis and not (start or self._at_start)):
            self._reopen()
        try:
            if self._format == "wv":
                self._reopen()  # Having met the end, the demuxer would expect no header.
                if offset := wavpack_offset(Untagged(self._file), target):
                    self._container.seek(offset, unsupported_byte_offset=True)
            elif start or not self._at_start:
                self._container.seek(target, stream=self._stream)
        except av.FFmpegError:  # No usable index: walk there from the top.
            self._reopen()
        self._at_start = False
        arrived = not start
        try:
            packets = self._container.demux(self._stream)
            for packet in _without_misdated(packets) if self.is_vorbis and start else packets:
                arrived = arrived or _end_of(packet) > target
                if arrived and packet.size:
                    yield packet
        except (av.FFmpegError, IndexError):  # The latter when a new stream begins midway.
            # The audio ends here, and the demuxer may not recover.
            self._met_damage = True


def _end_of(packet: Packet) -> int:
    return (packet.pts or 0) + (packet.duration or 0)


def _without_misdated(packets: Iterator[Packet]) -> Iterator[Packet]:
    """FFmpeg 9 may date the first Ogg page after a seek too late. Time then jumps back."""
    kept: list[Packet] = []
    for packet in packets:
        if kept and packet.size and _end_of(packet) <= _end_of(kept[-1]):
            return chain([packet], packets)
        kept.append(packet)
        if packet.pos != kept[0].pos:
            break
    return chain(kept, packets)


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
