"""The 80 features of Shao et al. 2009, split as in their section V-B."""

from collections.abc import Iterator

import numpy as np

from ...arrays import Floats, Ints
from .. import Descriptor
from ..spectrum import FRAME, FRAME_RATE, FREQUENCIES, HOP, MEL_BANDS, Spectrum

MFCCS = 13
ROLLOFF_SHARE = 0.85
# Each with the aspects that the shape and the size of its coefficients tell of.
WAVELET_LEVELS = {
    1: ("timbre", "brightness"),  # Above 5.5 kHz.
    3: ("timbre", "loudness"),  # Most energy lies in these two.
    5: ("timbre", "loudness"),
    7: ("bass", "bass"),  # From 86 to 172 Hz.
}
TINY = 1e-12
GROUP = 19  # Divides the 513 bins.
BINS = np.arange(len(FREQUENCIES))
BELOW_GROUP = (BINS[:, None] < BINS[::GROUP]).astype(np.float32)


def _columns() -> Iterator[tuple[str, str]]:
    """Each feature's name and aspect, in the order of `features`."""
    for name, of_mean, of_variance in (
        ("centroid", "brightness", "dynamics"),
        ("rolloff", "brightness", "dynamics"),
        ("flux", "rhythm", "rhythm"),
        ("zero_crossings", "brightness", "dynamics"),
        ("low_energy", "rhythm", "rhythm"),
        ("rms", "loudness", "dynamics"),
    ):
        yield from ((f"{name}_mean", of_mean), (f"{name}_variance", of_variance))
    for statistic, aspects in {
        "mean_of_mean": ["loudness", "brightness"] + ["timbre"] * (MFCCS - 2),
        "variance_of_mean": ["dynamics"] * MFCCS,  # The change from second to second.
        "mean_of_variance": ["rhythm"] * MFCCS,  # The movement within a second.
        "variance_of_variance": ["rhythm"] * MFCCS,
    }.items():
        yield from ((f"mfcc{i}_{statistic}", aspect) for i, aspect in enumerate(aspects))
    for level, (of_shape, of_size) in WAVELET_LEVELS.items():
        yield from ((f"wavelet{level}_mean", of_shape), (f"wavelet{level}_variance", of_size))
        yield from ((f"wavelet{level}_skewness", of_shape), (f"wavelet{level}_energy", of_size))


def features(spectrum: Spectrum) -> Floats:
    """Return the 80 values, at the track's own loudness."""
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
    import pywt  # Queries need this module's columns, and no transform.

    gain, values, rest = spectrum.gain, [], spectrum.samples
    details = {}
    for level in range(1, max(WAVELET_LEVELS) + 1):
        rest, details[level] = pywt.dwt(rest, "db8", "periodization")
    for detail in (details[level].ravel() for level in WAVELET_LEVELS):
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


DESCRIPTOR = Descriptor(
    name="shao",
    version=1,
    describe=features,
    columns=dict(_columns()),
    dtype="<f4",  # The variances overflow float16.
    needed=True,
)
