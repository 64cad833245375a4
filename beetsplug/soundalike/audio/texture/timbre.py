"""The colour of the sound: its level by band, and how the bands vary together."""

from collections.abc import Iterator

import numpy as np

from ...arrays import Floats
from ..spectrum import POWER_FLOOR, Spectrum
from .bands import pooled

BASS_BINS = 10


def describe(spectrum: Spectrum) -> Iterator[Floats]:
    levels = np.sort(pooled(spectrum.log_mel, 20), axis=1)
    tenth = levels.shape[1] // 10
    yield from (levels.mean(axis=1), levels[:, tenth], levels[:, -tenth])
    yield np.log(spectrum.power[..., :BASS_BINS].mean(axis=1) + POWER_FLOOR)
    yield np.log(spectrum.mfcc.std(axis=1) + 0.02)
    yield log_covariance(spectrum.mfcc[..., :8])
    yield log_covariance(np.diff(pooled(spectrum.log_mel, 8), axis=1))


def log_covariance(frames: Floats) -> Floats:
    """The upper triangle of the matrix logarithm of each excerpt's covariance."""
    centred = frames - frames.mean(axis=1, keepdims=True)
    values, vectors = np.linalg.eigh(centred.mT @ centred / frames.shape[1])
    logarithm = vectors * np.log(values.clip(0) + 0.003)[:, None] @ vectors.mT
    rows, columns = np.triu_indices(frames.shape[-1])
    upper: Floats = logarithm[:, rows, columns]
    return upper
