"""Open one local file with a decoder that accepts it."""

from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager, suppress
from typing import BinaryIO, Protocol

import av

from ...arrays import Floats
from ...errors import UnusableAudioError
from .ffmpeg import FFmpegDecoder


class Decoder(Protocol):
    seconds: float
    """The length that the header states, or 0 where it states none."""
    is_vorbis: bool

    def measure(self) -> float:
        """Return the true length, which takes reading the whole file."""

    def frames(self, start: float) -> Iterator[av.AudioFrame]:
        """Yield the decoded audio from `start` on."""


@contextmanager
def open_decoder(path: str, *, exact: bool = False) -> Generator[Decoder]:
    """Unless `exact`, a seek in a long variable-rate MP3 is quick but may be seconds out."""
    with open(path, "rb", buffering=0) as file, closing(_open(file, exact=exact)) as decoder:
        yield decoder


def _open(file: BinaryIO, *, exact: bool) -> "FFmpegDecoder | SndfileDecoder":
    try:
        return FFmpegDecoder(file, exact_seeks=exact)
    except (av.FFmpegError, EOFError):
        return SndfileDecoder(file)


class SndfileDecoder:
    """Reads files that FFmpeg refuses, such as Vorbis that repeats its headers."""

    def __init__(self, file: BinaryIO) -> None:
        import soundfile

        file.seek(0)
        try:
            self._sound = soundfile.SoundFile(file)
        except soundfile.LibsndfileError:
            raise UnusableAudioError("damaged, or not audio in a known format") from None
        self.seconds: float = self._sound.frames / self._sound.samplerate
        self.is_vorbis: bool = self._sound.subtype == "VORBIS"

    def close(self) -> None:
        self._sound.close()

    def measure(self) -> float:
        return sum(frame.samples / frame.sample_rate for frame in self.frames(0))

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
