"""How fast the loudness of each band swings, and how regular the beat is."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ...arrays import Floats
from ..spectrum import FRAME_RATE, Spectrum
from .bands import OCTAVE_MEANS, averaging

PADDED_FRAMES = 512
MODULATION_HERTZ = (0.2, 0.7, 1.4, 2.5, 4, 6, 9, 14, 22)
MODULATION_MEANS = averaging(np.fft.rfftfreq(PADDED_FRAMES, 1 / FRAME_RATE), MODULATION_HERTZ)
BASS_MIDDLE_TREBLE = averaging(np.arange(40.0), (0, 6, 24, 40))
PULSE_LAGS = (3, 8, 16, 32, 64, 100)  # In frames: 70 ms to 2.3 s.


def describe(spectrum: Spectrum) -> Iterator[Floats]:
    yield _modulation(spectrum)
    yield from _pulse(spectrum)


def _modulation(spectrum: Spectrum) -> Floats:
    envelopes = np.sqrt(spectrum.power @ OCTAVE_MEANS).mT
    level = envelopes.mean(axis=-1, keepdims=True)
    frames = envelopes.shape[-1]
    swings = (envelopes - level) / (level + 1e-3) * np.hanning(frames)
    strength = _power(swings) @ MODULATION_MEANS / frames
    modulation: Floats = np.log(strength + 1e-5).reshape(len(strength), -1)
    return modulation


def _pulse(spectrum: Spectrum) -> Iterator[Floats]:
    """Peaks of the onset autocorrelation by range of lag, whatever the exact tempo."""
    onsets = (np.diff(spectrum.log_mel, axis=1).clip(0) @ BASS_MIDDLE_TREBLE).mT
    correlation = np.fft.irfft(_power(onsets - onsets.mean(axis=-1, keepdims=True)))
    correlation /= correlation[..., :1] + 1e-6
    for shortest, longest in pairwise(PULSE_LAGS):
        yield correlation[..., shortest:longest].max(axis=-1)
        yield correlation[..., shortest:longest].std(axis=-1)


def _power(series: Floats) -> Floats:
    return np.square(np.abs(np.fft.rfft(series, PADDED_FRAMES)))
