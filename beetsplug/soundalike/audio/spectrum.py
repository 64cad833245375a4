"""The one short-time Fourier transform that all descriptors share."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..arrays import Floats

SAMPLE_RATE = 22_050
FRAME = 1024
HOP = 512
FRAME_RATE = SAMPLE_RATE / HOP
FREQUENCIES = np.fft.rfftfreq(FRAME, 1 / SAMPLE_RATE).astype(np.float32)
MEL_BANDS = 40
MEL_RANGE = (20, 10_500)  # Above this, resamplers differ.
MFCC_COUNT = 20
# 60 dB below the track's mean power. What lies lower is the codec's doing.
POWER_FLOOR = 1e-6


def _window() -> Floats:
    """A periodic Hann window, scaled so that noise of power 1 has power 1 a bin."""
    hann = np.hanning(FRAME + 1)[:-1]
    return np.asarray(hann / np.linalg.norm(hann) * np.sqrt(FRAME), np.float32)


def mel_triangles(
    frequencies: Floats, bands: int, low: float, high: float
) -> tuple[Floats, Floats]:
    """Return triangles of height 1 on Slaney's mel scale, shape (bins, bands), and their widths."""
    log_step = np.log(6.4) / 27  # The scale is linear up to 1 kHz, which is mel 15.
    mels = np.linspace(low * 15 / 1000, 15 + np.log(high / 1000) / log_step, bands + 2)
    hertz = np.where(mels < 15, mels * 1000 / 15, 1000 * np.exp(log_step * (mels - 15)))
    triangles = [np.interp(frequencies, hertz[i : i + 3], [0, 1, 0]) for i in range(bands)]
    return np.column_stack(triangles), hertz[2:] - hertz[:-2]


def _mel_filters() -> Floats:
    filters, _ = mel_triangles(FREQUENCIES, MEL_BANDS, *MEL_RANGE)
    return np.asarray(filters / filters.sum(axis=0), np.float32)


def _cosine_basis() -> Floats:
    """The orthonormal DCT-II, shape (bands, coefficients)."""
    angles = np.outer(np.arange(MEL_BANDS) + 0.5, np.arange(MFCC_COUNT))
    basis = np.cos(np.pi * angles / MEL_BANDS)
    return np.asarray(basis / np.linalg.norm(basis, axis=0), np.float32)


WINDOW = _window()
MEL_FILTERS = _mel_filters()
COSINE_BASIS = _cosine_basis()


@dataclass(frozen=True)
class Spectrum:
    """Excerpts scaled to a mean power of 1. Spectra have axes (excerpt, frame, bin)."""

    samples: Floats
    gain: float
    """The RMS level that the samples were divided by."""
    magnitude: Floats
    power: Floats
    log_mel: Floats
    mfcc: Floats

    @classmethod
    def of(cls, excerpts: Floats) -> "Spectrum":
        samples = excerpts - excerpts.mean(axis=1, keepdims=True)
        gain = float(np.sqrt(np.vdot(samples, samples) / samples.size)) or 1.0
        samples /= gain
        frames = sliding_window_view(samples, FRAME, axis=1)[:, ::HOP]
        # With the default norm, NumPy works in double precision and takes three times as long.
        magnitude = np.abs(np.fft.rfft(frames * WINDOW, norm="ortho"))
        power = np.square(magnitude)
        log_mel = np.log(power @ MEL_FILTERS + POWER_FLOOR)
        return cls(samples, gain, magnitude, power, log_mel, log_mel @ COSINE_BASIS)
