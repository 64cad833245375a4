"""Descriptors against librosa, PyWavelets, SciPy and signals with known answers."""

from collections import Counter

import librosa
import numpy as np
import pytest
import pywt
import scipy.stats
from hypothesis import given
from hypothesis import strategies as st

from beetsplug.soundalike.audio.analyse import describe
from beetsplug.soundalike.audio.descriptors import LOGAN, SHAO, TEXTURE, logan, shao, texture
from beetsplug.soundalike.audio.spectrum import Spectrum

from support.audio import RATE, song

TIME = np.arange(30 * RATE) / RATE
FRAMING = {"hop_length": 512, "center": False}


def excerpts_of(samples):
    excerpts = samples[: 30 * RATE].reshape(6, -1)
    return (excerpts - excerpts.mean(axis=1, keepdims=True)).astype(np.float32)


def features_of(samples):
    values = shao.features(Spectrum.of(excerpts_of(samples)))
    return dict(zip(SHAO.columns, values, strict=True))


@pytest.fixture(scope="module")
def music():
    return excerpts_of(song("Extra Lives") + song("Low Passes"))


@pytest.fixture(scope="module")
def features(music):
    return features_of(music.ravel())


def in_seconds(frames):
    """214 frames an excerpt make five windows of 42."""
    return frames[..., :210].reshape(*frames.shape[:-1], 5, 42)


def test_there_are_80_features_with_distinct_names(features):
    assert len(features) == 80


def test_every_descriptor_has_an_aspect(music):
    assert len(SHAO.columns) == 80
    assert SHAO.columns["wavelet7_mean"] == "bass"
    spectrum = Spectrum.of(music)
    widths = {
        aspect: np.hstack(list(measure(spectrum))).shape[1]
        for aspect, (measure, _) in texture.ASPECTS.items()
    }
    assert list(widths) == ["timbre", "dynamics", "rhythm", "tone", "harmony"]
    assert list(Counter(TEXTURE.columns.values()).items()) == list(widths.items())


def test_short_time_features_equal_librosa(music, features):
    magnitude = np.abs(librosa.stft(music, n_fft=1024, **FRAMING))
    rms = librosa.feature.rms(y=music, frame_length=1024, **FRAMING)
    windows = in_seconds(rms)
    references = {
        "centroid": librosa.feature.spectral_centroid(S=magnitude, sr=RATE),
        "rolloff": librosa.feature.spectral_rolloff(S=magnitude, sr=RATE, roll_percent=0.85),
        "flux": (np.diff(librosa.util.normalize(magnitude, norm=1, axis=1)) ** 2).sum(axis=1),
        "zero_crossings": librosa.feature.zero_crossing_rate(music, frame_length=1024, **FRAMING),
        "low_energy": (windows < windows.mean(axis=-1, keepdims=True)).mean(axis=-1),
        "rms": rms,
    }
    for name, values in references.items():
        assert features[f"{name}_mean"] == pytest.approx(values.mean(), rel=3e-3), name
        assert features[f"{name}_variance"] == pytest.approx(values.var(), rel=5e-3), name


def test_mfcc_features_equal_librosa(music, features):
    mel = librosa.feature.melspectrogram(
        y=music, sr=RATE, n_fft=1024, n_mels=40, fmin=20, fmax=10_500, norm=1, **FRAMING
    )
    hann_power = 1024 * 3 / 8
    decibels = librosa.power_to_db(mel / hann_power + 1e-6 * np.mean(music**2), top_db=None)
    windows = in_seconds(librosa.feature.mfcc(S=decibels, n_mfcc=13))
    moments = {"mean": np.mean, "variance": np.var}
    for i in range(13):
        for inner, in_window in moments.items():
            for outer, over_track in moments.items():
                expected = over_track(in_window(windows[:, i], axis=-1))
                assert features[f"mfcc{i}_{outer}_of_{inner}"] == pytest.approx(
                    expected, rel=1e-3, abs=1e-3
                )


def test_wavelet_features_equal_pywavelets(music, features):
    for level in (1, 3, 5, 7):
        detail = np.concatenate(
            [pywt.downcoef("d", e.astype(float), "db8", "periodization", level) for e in music]
        )
        expected = {
            "mean": detail.mean(),
            "variance": detail.var(),
            "skewness": scipy.stats.skew(detail),
            "energy": np.abs(detail).mean(),
        }
        for name, value in expected.items():
            assert features[f"wavelet{level}_{name}"] == pytest.approx(value, rel=1e-3, abs=1e-6)


def test_a_sine_gives_its_frequency_and_level():
    features = features_of(0.5 * np.sin(2 * np.pi * 2000 * TIME))
    assert features["centroid_mean"] == pytest.approx(2000, abs=5)
    assert features["rolloff_mean"] == pytest.approx(2000, abs=30)
    assert features["zero_crossings_mean"] == pytest.approx(2 * 2000 / RATE, rel=0.01)
    assert features["rms_mean"] == pytest.approx(0.5 / np.sqrt(2), rel=1e-3)
    assert features["flux_mean"] < 1e-6
    # Level 3 spans 1,378 to 2,756 Hz.
    assert features["wavelet3_energy"] > 20 * max(features[f"wavelet{n}_energy"] for n in (1, 5, 7))


def test_white_noise_is_flat():
    features = features_of(0.1 * np.random.default_rng(0).standard_normal(len(TIME)))
    assert features["centroid_mean"] == pytest.approx(RATE / 4, rel=0.01)
    assert features["rolloff_mean"] == pytest.approx(0.85 * RATE / 2, rel=0.01)
    assert features["zero_crossings_mean"] == pytest.approx(0.5, rel=0.01)
    assert features["wavelet1_variance"] == pytest.approx(0.01, rel=0.02)
    assert features["mfcc1_mean_of_mean"] == pytest.approx(0, abs=2)


def test_short_bursts_are_mostly_low_energy():
    bursts = np.sin(2 * np.pi * 440 * TIME) * (TIME % 0.5 < 0.1)
    assert features_of(bursts)["low_energy_mean"] == pytest.approx(0.75, abs=0.05)


def test_texture_ignores_loudness(music):
    loud, quiet = (texture.describe_halves(Spectrum.of(music * gain)) for gain in (1, 0.03))
    np.testing.assert_allclose(loud, quiet, atol=0.02)


def test_each_half_describes_its_own_excerpts(music):
    forward, backward = (texture.describe_halves(Spectrum.of(m)) for m in (music, music[::-1]))
    np.testing.assert_allclose(forward, backward[::-1], atol=1e-3)
    assert not np.allclose(forward[0], forward[1], atol=0.1)


def test_the_signature_recovers_known_clusters():
    rng = np.random.default_rng(0)
    centres = rng.normal(0, 20, (2, 20))
    frames = np.repeat(centres, [3000, 1000], axis=0) + rng.normal(0, 2, (4000, 20))
    signature = logan.signature(frames, clusters=2)
    np.testing.assert_allclose(signature[:, 0], [0.75, 0.25])
    np.testing.assert_allclose(signature[:, 1:20], centres[:, 1:], atol=0.3)
    np.testing.assert_allclose(signature[:, 20:], 4, rtol=0.2)


def test_the_signature_keeps_the_mean_of_the_frames(music):
    mfcc = Spectrum.of(music).mfcc
    signature = logan.signature(mfcc)
    assert signature.shape == (16, 39)
    np.testing.assert_allclose(
        signature[:, 0] @ signature[:, 1:20], mfcc[..., 1:].mean(axis=(0, 1)), atol=1e-3
    )


@given(
    pattern=st.lists(st.floats(-1e5, 1e5, width=32), min_size=1, max_size=40),
    stretch=st.integers(1, 4000),
    width=st.integers(RATE // 2, 2 * RATE),
)
def test_any_samples_give_descriptors_that_fit_their_storage(pattern, stretch, width):
    samples = np.resize(np.repeat(np.float32(pattern), stretch), (6, width))
    values = describe(Spectrum.of(samples), 30).descriptors
    for descriptor in SHAO, TEXTURE, LOGAN:
        assert np.isfinite(descriptor.decode(descriptor.encode(values[descriptor.name]))).all()
