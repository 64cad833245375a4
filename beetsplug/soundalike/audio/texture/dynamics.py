"""How notes start and die away, and how peaky the waveform is."""

from collections.abc import Iterator

import numpy as np

from ...arrays import Floats
from ..spectrum import Spectrum
from .bands import pooled

LAGS = (1, 4, 12)


def describe(spectrum: Spectrum) -> Iterator[Floats]:
    for lag in LAGS:
        change = spectrum.log_mel[:, lag:] - spectrum.log_mel[:, :-lag]
        squares = np.square(change)
        size = np.abs(change).mean(axis=1) + 0.01
        spread = np.sqrt(squares.mean(axis=1)) + 0.01
        # Sharp attacks with slow decays skew the change upward.
        skew = (squares * change).mean(axis=1) / spread**3
        yield pooled(np.log(spread / size), 10)
        yield pooled(np.arcsinh(skew), 10)
        if lag == 1:
            yield pooled(np.log(size), 10)
    yield _waveform_shape(spectrum.samples)


def _waveform_shape(samples: Floats) -> Floats:
    """Crest factor and kurtosis, which fall as a recording is compressed."""
    squares = np.square(samples)
    power = squares.mean(axis=1) + 1e-6
    crest = squares.max(axis=1) / power
    kurtosis = np.vecdot(squares, squares) / samples.shape[1] / power**2
    return np.column_stack([np.log(crest + 0.01), np.log(kurtosis + 0.01)])
