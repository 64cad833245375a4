"""The db8 wavelet transform as matrix products, twice as quick as PyWavelets' own."""

from collections.abc import Iterator

import numpy as np
import pywt
from numpy.lib.stride_tricks import sliding_window_view

from ..arrays import Floats

WAVELET = pywt.Wavelet("db8")
BLOCK = 32
OVERHANG = WAVELET.dec_len // 2 - 1


def _filters(taps: list[float]) -> Floats:
    """Filter a block, with its overhang on each side, and keep every second value."""
    matrix = np.zeros((BLOCK + 2 * OVERHANG, BLOCK // 2), np.float32)
    for column in range(BLOCK // 2):
        matrix[2 * column : 2 * column + len(taps), column] = taps[::-1]
    return matrix


LOW, HIGH = _filters(WAVELET.dec_lo), _filters(WAVELET.dec_hi)


def details(signals: Floats, levels: tuple[int, ...]) -> Iterator[Floats]:
    """Yield what `pywt.wavedec` gives for these levels in its "periodization" mode."""
    for level in range(1, max(levels) + 1):
        count, half = len(signals), (signals.shape[1] + 1) // 2
        last = signals[:, -1:][:, : signals.shape[1] % 2]  # An odd length repeats its last value.
        spare = np.zeros((count, -2 * half % BLOCK), signals.dtype)
        before = np.hstack([signals[:, -OVERHANG:], last])[:, -OVERHANG:]
        wrapped = np.hstack([before, signals, last, signals[:, :OVERHANG], spare])
        blocks = sliding_window_view(wrapped, len(LOW), axis=1)[:, ::BLOCK].reshape(-1, len(LOW))
        if level in levels:
            yield (blocks @ HIGH).reshape(count, -1)[:, :half]
        signals = (blocks @ LOW).reshape(count, -1)[:, :half]
