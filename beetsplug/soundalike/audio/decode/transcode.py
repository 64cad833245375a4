"""Convert any audio that can be analysed to FLAC, which every browser plays."""

from collections.abc import Iterator
from itertools import groupby

import av

from ...errors import UndecodableError, UnusableAudioError
from . import Decoder, open_decoder
from .excerpts import format_of

RATE = 44_100
LONGEST_HOURS = 3


def to_flac(path: str, target: str) -> None:
    """FLAC at its fastest encodes several times faster than any lossy format."""
    with open_decoder(path) as decoder, av.open(target, "w", format="flac") as output:
        stream = output.add_stream("flac", RATE, {"compression_level": "0"}, layout="stereo")
        samples = 0
        for frame in _as_on_a_cd(decoder):
            frame.pts, samples = samples, samples + frame.samples
            if max(decoder.seconds, samples / RATE) > LONGEST_HOURS * 3600:
                raise UnusableAudioError(f"it is over {LONGEST_HOURS} hours long")
            output.mux(stream.encode(frame))
        if not samples:
            raise UndecodableError
        output.mux(stream.encode(None))


def _as_on_a_cd(decoder: Decoder) -> Iterator[av.AudioFrame]:
    for _, run in groupby(decoder.frames(0), format_of):
        resampler = av.AudioResampler("s16", "stereo", RATE, frame_size=RATE)
        for frame in run:
            frame.pts = None
            yield from resampler.resample(frame)
        yield from resampler.resample(None)
