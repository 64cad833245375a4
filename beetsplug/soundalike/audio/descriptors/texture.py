"""The descriptors of the sound space, which do not depend on loudness.

Each aspect has a function from a `Spectrum` to arrays (excerpt, value). Only
the order of a value among tracks counts later; logarithms are taken so that one
unusual excerpt does not rule the mean of a half.
"""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np

from ...arrays import Floats
from .. import Descriptor
from ..spectrum import FRAME_RATE, FREQUENCIES, MEL_FILTERS, POWER_FLOOR, Spectrum

OCTAVE_EDGES = (40, 160, 320, 640, 1280, 2560, 5120, 7500, 10_500)
OCTAVES = [slice(*bins) for bins in pairwise(np.searchsorted(FREQUENCIES, OCTAVE_EDGES))]


def averaging(positions: Floats, edges: tuple[float, ...]) -> Floats:
    """Return the matrix that averages values at `positions` between `edges`."""
    inside = np.column_stack(
        [(low <= positions) & (positions < high) for low, high in pairwise(edges)]
    )
    return np.asarray(inside / inside.sum(axis=0), np.float32)


OCTAVE_MEANS = averaging(FREQUENCIES, OCTAVE_EDGES)


def pooled(values: Floats, bands: int) -> Floats:
    """Average the last axis down to `bands` values."""
    size = values.shape[-1] // bands
    means: Floats = values @ np.repeat(np.eye(bands, dtype=np.float32) / size, size, axis=0)
    return means


BASS_BINS = 10


def _timbre(spectrum: Spectrum) -> Iterator[Floats]:
    """The colour of the sound: its level by band, and how the bands vary together."""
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


CHANGE_LAGS = (1, 4, 12)


def _dynamics(spectrum: Spectrum) -> Iterator[Floats]:
    """How notes start and die away, and how peaky the waveform is."""
    for lag in CHANGE_LAGS:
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


PADDED_FRAMES = 512
MODULATION_HERTZ = (0.2, 0.7, 1.4, 2.5, 4, 6, 9, 14, 22)
MODULATION_MEANS = averaging(np.fft.rfftfreq(PADDED_FRAMES, 1 / FRAME_RATE), MODULATION_HERTZ)
BASS_MIDDLE_TREBLE = averaging(np.arange(40.0), (0, 6, 24, 40))
PULSE_LAGS = (3, 8, 16, 32, 64, 100)  # In frames: 70 ms to 2.3 s.


def _rhythm(spectrum: Spectrum) -> Iterator[Floats]:
    """How fast the loudness of each band swings, and how regular the beat is."""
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


STEADINESS_LAGS = (1, 2, 4, 8, 16)


def _tone(spectrum: Spectrum) -> Iterator[Floats]:
    """The fine structure of the spectrum: how clear and steady its tones are."""
    log_power = np.log(spectrum.power + POWER_FLOOR)
    peakiness = pooled(spectrum.log_mel - log_power @ MEL_FILTERS, 20)
    yield np.log(peakiness.mean(axis=1).clip(0) + 0.02)
    yield np.log(peakiness.std(axis=1) + 0.01)
    ripple = _ripple(log_power)
    for octave in OCTAVES:
        yield _contrast(log_power[..., octave])
        yield np.log(1.001 - _steadiness(spectrum.magnitude[..., octave]))
        yield _steadiness(ripple[..., octave])
        yield _depth(ripple[..., octave])


def _ripple(log_power: Floats) -> Floats:
    """What is left of each bin after taking away the mean of the eight around it."""
    sums = np.pad(log_power, [(0, 0), (0, 0), (4, 3)], "edge")
    for step in (1, 2, 4):
        sums = sums[..., step:] + sums[..., :-step]
    return log_power - sums / 8


def _contrast(log_power: Floats) -> Floats:
    """The peaks and valleys of a band, against each other and its median."""
    ordered = np.sort(log_power)
    width = ordered.shape[-1]
    tenth = max(width // 10, 1)
    valley, peak = ordered[..., tenth // 2], ordered[..., -1 - tenth // 2]
    median = ordered[..., width // 2]
    means = [v.mean(axis=1) for v in (peak - median, median - valley, valley, peak)]
    return np.column_stack([*means, np.log((peak - valley).std(axis=1) + 0.01)])


def _steadiness(band: Floats) -> Floats:
    """The mean cosine between frames at each of `STEADINESS_LAGS`."""
    unit = band * ((np.vecdot(band, band) + POWER_FLOOR * band.shape[-1]) ** -0.5)[..., None]
    flat, width = unit.reshape(len(unit), -1), band.shape[-1]
    return np.column_stack(
        [
            np.vecdot(flat[:, lag * width :], flat[:, : -lag * width]) / (band.shape[1] - lag)
            for lag in STEADINESS_LAGS
        ]
    )


def _depth(ripple: Floats) -> Floats:
    """The power of the ripple, and of the part of it that lasts all excerpt long."""
    overall = np.vecdot(ripple, ripple).mean(axis=1) / ripple.shape[-1]
    lasting = np.square(ripple.mean(axis=1)).mean(axis=1)
    return np.column_stack([np.log(overall + 1e-3), np.log(lasting + 1e-3)])


CHORD_LAG = 8


def _interval_basis() -> Floats:
    """Map bins to the DFT of the chroma, whose magnitudes ignore the key."""
    pitched = (FREQUENCIES > 150) & (FREQUENCIES < 3500)
    octaves = np.log2(FREQUENCIES.clip(1) / 440)
    angles = 2 * np.pi * np.outer(octaves, [0, 1, 2, 3, 4, 5, 6, 12])
    return np.asarray(np.exp(1j * angles) * pitched[:, None], np.complex64).view(np.float32)


INTERVAL_BASIS = _interval_basis()


def _harmony(spectrum: Spectrum) -> Iterator[Floats]:
    """The strength of each interval in the chords, the scale and the changes, whatever the key."""
    sums = (spectrum.magnitude @ INTERVAL_BASIS).view(np.complex64)
    intervals = sums[..., 1:] / (sums[..., :1].real + 1e-6)
    changes = intervals[:, CHORD_LAG:] - intervals[:, :-CHORD_LAG]
    for values in (intervals, intervals.mean(axis=1, keepdims=True), changes):
        yield np.log(np.abs(values).mean(axis=1) + 1e-3)


# With the number of values that each gives.
ASPECTS = {
    "timbre": (_timbre, 162),
    "dynamics": (_dynamics, 72),
    "rhythm": (_rhythm, 94),
    "tone": (_tone, 176),
    "harmony": (_harmony, 21),
}


def describe_halves(spectrum: Spectrum) -> Floats:
    """Return the values of the first and the last excerpts, shape (2, width)."""
    values = np.hstack([part for describe, _ in ASPECTS.values() for part in describe(spectrum)])
    halves: Floats = values.reshape(2, -1, values.shape[1]).mean(axis=1)
    return halves


# Made by benchmarks/encoding_shifts.py, which must be run again if the values above change.
# It was measured on the soundtracks of Nexuiz, UFO: Alien Invasion and Warzone 2100.
SHIFTS_FILE = Path(__file__).with_name("encoding_shifts.npy")


def encoding_shifts() -> Floats:
    """How encoders and limiters move the values' normal scores, shape (shifts, width)."""
    return np.asarray(np.load(SHIFTS_FILE), np.float64)


DESCRIPTOR = Descriptor(
    name="texture",
    version=1,
    describe=describe_halves,
    columns={f"{name}{i}": name for name, (_, width) in ASPECTS.items() for i in range(width)},
    rows=(2,),
    needed=True,
)
