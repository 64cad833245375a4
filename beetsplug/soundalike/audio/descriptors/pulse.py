"""The beat and the notes of a track, from which its tempo and key are told."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...arrays import Floats
from .. import Descriptor
from ..spectrum import FRAME_RATE, SAMPLE_RATE, Spectrum
from .texture import BASS_MIDDLE_TREBLE

NOTES = ("C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B")
TEMPOS = np.geomspace(50, 220, 600)


def _beat(spectrum: Spectrum) -> list[float]:
    onsets = (np.diff(spectrum.log_mel, axis=1).clip(0) @ BASS_MIDDLE_TREBLE).mT
    power = np.square(np.abs(np.fft.rfft(onsets - onsets.mean(axis=-1, keepdims=True), 512)))
    correlation = np.fft.irfft(power.sum(axis=(0, 1)), 4096)[:2048]
    correlation /= correlation[0] + 1e-6
    lags = np.outer(60 * FRAME_RATE / TEMPOS, [0.5, 1, 2, 4])
    strength = np.interp(lags, np.arange(2048) / 8, correlation).mean(axis=1)
    best = np.argmax(strength * np.exp(-0.5 * np.log2(TEMPOS / 115) ** 2))
    return [TEMPOS[best], strength[best]]


def _chroma(spectrum: Spectrum) -> Floats:
    frames = sliding_window_view(spectrum.samples.ravel(), 8192)[::4096] * np.hanning(8192)
    magnitude = np.abs(np.fft.rfft(frames))[:, 30:800].mean(axis=0)
    notes = np.rint(12 * np.log2(np.arange(30, 800) * SAMPLE_RATE / 8192 / 440) + 9).astype(int)
    chroma: Floats = np.bincount(notes % 12, magnitude) / np.bincount(notes % 12)
    return chroma / (chroma.mean() + 1e-6)


DESCRIPTOR = Descriptor(
    name="pulse",
    version=1,
    describe=lambda spectrum: np.concatenate([_beat(spectrum), _chroma(spectrum)]),
    columns={"tempo": "beat", "clarity": "beat"} | dict.fromkeys(NOTES, "notes"),
)
