"""The 80 features of Shao et al. 2009, split as in their section V-B."""

import numpy as np

from ..arrays import Floats, Ints
from . import wavelets
from .spectrum import FRAME, FRAME_RATE, FREQUENCIES, HOP, MEL_BANDS, Spectrum

MFCCS = 13
ROLLOFF_SHARE = 0.85
WAVELET_LEVELS = (1, 3, 5, 7)
TINY = 1e-12
GROUP = 19  # Divides the 513 bins.
BINS = np.arange(len(FREQUENCIES))
BELOW_GROUP = (BINS[:, None] < BINS[::GROUP]).astype(np.float32)

MOMENTS = ("mean", "variance")
FEATURE_NAMES = (
    *(
        f"{name}_{moment}"
        for name in ("centroid", "rolloff", "flux", "zero_crossings", "low_energy", "rms")
        for moment in MOMENTS
    ),
    *(
        f"mfcc{i}_{over_track}_of_{in_window}"
        for in_window in MOMENTS
        for over_track in MOMENTS
        for i in range(MFCCS)
    ),
    *(
        f"wavelet{level}_{statistic}"
        for level in WAVELET_LEVELS
        for statistic in (*MOMENTS, "skewness", "energy")
    ),
)


def features(spectrum: Spectrum) -> Floats:
    """Return the values of `FEATURE_NAMES`, at the track's own loudness."""
    parts = _short_time(spectrum), _cepstral(spectrum), _wavelet(spectrum)
    return np.concatenate(parts, dtype=np.float32)


def rms(spectrum: Spectrum) -> Floats:
    """The level of each frame of each excerpt."""
    hops = _groups(spectrum.samples, HOP)
    levels: Floats = spectrum.gain * np.sqrt(_per_frame(np.vecdot(hops, hops)) / FRAME)
    return levels


def _short_time(spectrum: Spectrum) -> list[float]:
    total = spectrum.magnitude @ np.ones_like(FREQUENCIES)
    shares = spectrum.magnitude * (1 / (total + TINY))[..., None]
    centroid = shares @ FREQUENCIES
    rolloff = FREQUENCIES[_rolloff_bins(shares.reshape(-1, shares.shape[-1]))]
    change = np.diff(shares, axis=1)
    flux = np.vecdot(change, change)

    hops = _groups(spectrum.samples, HOP)
    negative = hops < 0
    crossings = np.count_nonzero(negative[..., 1:] != negative[..., :-1], axis=-1)
    zero_crossings = _per_frame(crossings) / FRAME
    levels = rms(spectrum)
    windows = _second_windows(levels)
    low_energy = (windows < windows.mean(axis=2, keepdims=True)).mean(axis=2)

    series = centroid, rolloff, flux, zero_crossings, low_energy, levels
    return [float(moment) for values in series for moment in (values.mean(), values.var())]


def _rolloff_bins(shares: Floats) -> Ints:
    """Find the group of bins first, as a running sum over all of them is slow."""
    frames = np.arange(len(shares))
    below = shares @ BELOW_GROUP
    group = np.count_nonzero(below < ROLLOFF_SHARE, axis=1) - 1
    bins = group[:, None] * GROUP + np.arange(GROUP)
    sums = below[frames, group, None] + shares[frames[:, None], bins].cumsum(axis=1)
    within = np.count_nonzero(sums[:, :-1] < ROLLOFF_SHARE, axis=1)
    found: Ints = bins[frames, within] * (sums[:, -1] > 0)  # Silence rolls off at once.
    return found


def _cepstral(spectrum: Spectrum) -> Floats:
    mfcc = spectrum.mfcc[..., :MFCCS].astype(np.float64)
    mfcc[..., 0] += 2 * np.log(spectrum.gain) * np.sqrt(MEL_BANDS)
    windows = _second_windows(mfcc * 10 / np.log(10))  # In decibels.
    return np.concatenate(
        [
            over_track(in_window(windows, axis=2), axis=(0, 1))
            for in_window in (np.mean, np.var)
            for over_track in (np.mean, np.var)
        ]
    )


def _wavelet(spectrum: Spectrum) -> list[float]:
    gain, values = spectrum.gain, []
    for detail in map(np.ravel, wavelets.details(spectrum.samples, WAVELET_LEVELS)):
        mean = detail.mean()
        centred = detail - mean
        squares = np.square(centred)
        variance = squares.mean()
        skewness = squares @ centred / len(detail) / (variance**1.5 + TINY)
        values += [mean * gain, variance * gain**2, skewness, np.abs(detail).mean() * gain]
    return values


def _per_frame(per_hop: Floats) -> Floats:
    return per_hop[:, 1:] + per_hop[:, :-1]


def _second_windows(frames: Floats) -> Floats:
    """Cut each excerpt's frames into equal windows of about one second."""
    length = frames.shape[1]
    return _groups(frames, length // max(round(length / FRAME_RATE), 1))


def _groups(values: Floats, size: int) -> Floats:
    excerpts, length, *rest = values.shape
    return values[:, : length // size * size].reshape(excerpts, -1, size, *rest)
