"""Decoded frames of any format, as mono samples at one rate."""

from collections.abc import Iterable, Iterator
from itertools import groupby

import av
import numpy as np

from ..arrays import Floats
from .sources import Source
from .spectrum import SAMPLE_RATE


def read_mono(source: Source, start: float, seconds: float) -> Floats:
    """Return up to `seconds` of finite mono samples at `SAMPLE_RATE`."""
    parts = [np.empty((2, 0), np.float32)]
    # A stream may change its format midway; each run is converted on its own.
    for _, run in groupby(_first(seconds, source.frames(start)), format_of):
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


def format_of(frame: av.AudioFrame) -> tuple[int, str, int]:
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
