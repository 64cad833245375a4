"""Open one local file and read any stretch of it."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from itertools import groupby
from typing import BinaryIO, Protocol, cast

import av
import numpy as np
from mutagen.asf import ASF

from ..arrays import Floats
from ..errors import UnusableAudioError
from .spectrum import SAMPLE_RATE
from .untagged import Untagged

FFMPEG_OPTIONS = {
    # Playlist formats are absent, so a text file cannot name other things to open.
    "format_whitelist": "aac,aiff,ape,asf,au,caf,dsf,flac,iff,matroska,mov,mp3,"
    "mpc,mpc8,ogg,tak,tta,w64,wav,wv",
    "protocol_whitelist": "none",
}
FAST_SEEK = cast(int, av.container.Flags.fast_seek.value)
READ_SIZE = 8192  # A seek probes many places, and reads this much at each.
BAD_PACKETS_IN_A_ROW = 200
WARM_UP_SECONDS = 0.1  # Lossy decoders need earlier packets to settle.


class Source(Protocol):
    seconds: float
    """The length that the header states, or 0 where it states none."""

    def measure(self) -> float:
        """Return the true length, which takes reading the whole file."""

    def chunks(self, start: float) -> Iterator[bytes]:
        """Yield bytes that identify the audio from `start` on."""

    def frames(self, start: float) -> Iterator[av.AudioFrame]:
        """Yield the decoded audio from `start` on."""


@contextmanager
def open_source(path: str) -> Generator[Source]:
    with open(path, "rb", buffering=0) as file, closing(_open(file)) as source:
        yield source


def _open(file: BinaryIO) -> "FFmpegSource | SndfileSource":
    try:
        return FFmpegSource(file)
    except (av.FFmpegError, EOFError):
        return SndfileSource(file)


class FFmpegSource:
    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._open()
        self.seconds = max(self._container.duration or 0, 0) / av.time_base
        if self._container.format.name == "asf":
            # FFmpeg distrusts the header once tags have made the file larger.
            self.seconds = ASF(file.name).info.length  # type: ignore[no-untyped-call]
        self._origin = self._stream.start_time or 0
        self._tick = float(self._stream.time_base or 1)

    def _open(self, *, exact_seeks: bool = False) -> None:
        self._container = av.open(
            Untagged(self._file),
            "r",
            options=FFMPEG_OPTIONS,
            buffer_size=READ_SIZE,
            metadata_errors="ignore",
        )
        if self._container.format.name == "mp3" and not exact_seeks:
            # Without this flag a seek reads all that lies before its target.
            self._container.flags |= FAST_SEEK
        streams = [s for s in self._container.streams.audio if s.codec_context]
        if not streams:
            self.close()
            raise UnusableAudioError("no audio that can be decoded")
        self._stream = streams[0]
        self._stream.codec_context.thread_count = 1
        self._at_start = True

    def _reopen(self) -> None:
        self.close()
        self._open(exact_seeks=True)

    def close(self) -> None:
        self._container.close()

    def measure(self) -> float:
        self._reopen()  # Fast seeks rely on the stated length.
        return sum(packet.duration or 0 for packet in self._packets(0)) * self._tick

    def chunks(self, start: float) -> Iterator[bytes]:
        return map(bytes, self._packets(start))

    def frames(self, start: float) -> Iterator[av.AudioFrame]:
        skip = min(start, WARM_UP_SECONDS)
        failures = 0
        for packet in self._packets(start - skip):
            try:
                frames = self._stream.decode(packet)
            except av.FFmpegError:
                failures += 1
                if failures > BAD_PACKETS_IN_A_ROW:
                    return
                continue
            failures = 0
            for frame in frames:
                if skip > 0:
                    skip -= frame.samples / frame.sample_rate
                if skip <= 0:
                    yield frame

    def _packets(self, start: float) -> Iterator["av.Packet[av.AudioStream]"]:
        target = self._origin + int(start / self._tick)
        if start or not self._at_start:
            try:
                self._container.seek(target, stream=self._stream)
            except av.FFmpegError:  # No usable index: walk there from the top.
                self._reopen()
        self._at_start = False
        arrived = not start
        with suppress(av.FFmpegError):  # Damage ends the stream early.
            for packet in self._container.demux(self._stream):
                arrived = arrived or (packet.pts or 0) + (packet.duration or 0) > target
                if arrived and packet.size:
                    yield packet


class SndfileSource:
    """Reads files that FFmpeg refuses, such as Vorbis that repeats its headers."""

    def __init__(self, file: BinaryIO) -> None:
        import soundfile

        file.seek(0)
        try:
            self._sound = soundfile.SoundFile(file)
        except soundfile.LibsndfileError:
            raise UnusableAudioError("not audio in a known format") from None
        self.seconds: float = self._sound.frames / self._sound.samplerate

    def close(self) -> None:
        self._sound.close()

    def measure(self) -> float:
        return sum(frame.samples / frame.sample_rate for frame in self.frames(0))

    def chunks(self, start: float) -> Iterator[bytes]:
        return ((block * 2**15).astype("<i4").tobytes() for block in self._blocks(start))

    def frames(self, start: float) -> Iterator[av.AudioFrame]:
        for block in self._blocks(start):
            frame = av.AudioFrame.from_ndarray(
                block.reshape(1, -1), "flt", f"{self._sound.channels}c"
            )
            frame.sample_rate = self._sound.samplerate
            yield frame

    def _blocks(self, start: float) -> Iterator[Floats]:
        with suppress(RuntimeError):  # Damage ends the stream early.
            self._sound.seek(int(start * self._sound.samplerate))
            while len(block := self._sound.read(8192, dtype="float32")):
                yield block


def read_mono(source: Source, start: float, seconds: float) -> Floats:
    """Return up to `seconds` of finite mono samples at `SAMPLE_RATE`."""
    parts = [np.empty((2, 0), np.float32)]
    # A stream may change its format midway; each run is converted on its own.
    for _, run in groupby(_first(seconds, source.frames(start)), _format):
        parts += _resample(run)
    stereo = np.concatenate(parts, axis=1)[:, : int(seconds * SAMPLE_RATE)]
    if not np.abs(stereo).max(initial=0) < 1e6:
        stereo = np.where(np.abs(stereo) < 1e6, stereo, 0)
    left, right = stereo
    # Channels in opposite phase would cancel.
    opposed = left @ right < -0.25 * (left @ left + right @ right)
    mono: Floats = (left - right if opposed else left + right) / 2
    return mono


def _first(seconds: float, frames: Iterable[av.AudioFrame]) -> Iterator[av.AudioFrame]:
    seconds += 0.01  # The resampler may round down.
    for frame in frames:
        yield frame
        seconds -= frame.samples / frame.sample_rate
        if seconds <= 0:
            return


def _format(frame: av.AudioFrame) -> tuple[int, str, int]:
    return frame.sample_rate, frame.format.name, frame.layout.nb_channels


def _resample(frames: Iterable[av.AudioFrame]) -> list[Floats]:
    # One large frame converts several times faster than many small ones.
    joined = av.AudioFifo()
    for frame in frames:
        frame.pts = None
        joined.write(frame)
    resampler = av.AudioResampler("fltp", "stereo", SAMPLE_RATE)
    converted = resampler.resample(joined.read()) + resampler.resample(None)
    return [np.asarray(frame.to_ndarray(), np.float32) for frame in converted]
