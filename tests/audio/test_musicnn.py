"""The network, against its makers' own."""

import librosa
import numpy as np
import pytest
import soxr

from beetsplug.soundalike.analysis import weights
from beetsplug.soundalike.audio import network
from beetsplug.soundalike.audio.descriptors import musicnn
from beetsplug.soundalike.audio.spectrum import Spectrum
from beetsplug.soundalike.settings import Settings
from beetsplug.soundalike.standalone import demo

# The likeliest tags of `three_patches` by the makers' `extractor`, on TensorFlow 2.15.
ORIGINAL = [
    {"ambient": 0.3859, "instrumental": 0.189, "jazz": 0.1566, "electronic": 0.1306},
    {"jazz": 0.3241, "electronic": 0.2719, "instrumental": 0.1175, "ambient": 0.0843},
    {"electronic": 0.3399, "indie": 0.1422, "electro": 0.0928, "electronica": 0.0884},
]


@pytest.fixture(scope="module")
def checkpoint(musicnn_release):
    return weights.load(Settings.read()._replace(musicnn=musicnn_release))


@pytest.fixture(scope="module")
def three_patches():
    songs = (demo.synthesise(demo.BANDS[i], seed=1, seconds=4) for i in (0, 3, 9))
    parts = [soxr.resample(song, demo.RATE, musicnn.RATE)[: 187 * 256] for song in songs]
    return np.concatenate(parts).astype(np.float32)


def test_the_input_is_librosas_mel_spectrogram(three_patches):
    power = librosa.feature.melspectrogram(
        y=three_patches, sr=16_000, n_fft=512, hop_length=256, n_mels=96, center=False
    )
    assert np.allclose(musicnn.log_mel(three_patches), np.log10(1 + 10_000 * power.T), atol=1e-3)


def test_the_tags_are_the_originals(checkpoint, three_patches):
    bands = musicnn.log_mel(np.pad(three_patches, 256))  # As librosa centres its frames.
    for patch, expected in zip(np.split(bands[: 3 * 187], 3), ORIGINAL, strict=True):
        chances = dict(zip(musicnn.TAGS, network.network_of(checkpoint)(patch)[1], strict=True))
        assert {tag: chances[tag] for tag in expected} == pytest.approx(expected, abs=1e-3)


def test_skipping_the_dead_filters_changes_nothing(checkpoint, three_patches, monkeypatch):
    patch = musicnn.log_mel(three_patches)[:187]
    quick = network.Network(checkpoint)(patch)[0]
    monkeypatch.setattr(network, "DEAD", -1)
    assert np.allclose(network.Network(checkpoint)(patch)[0], quick, atol=1e-3)


@pytest.mark.parametrize("seconds", [3, 30])
def test_the_level_does_not_count(checkpoint, seconds):
    samples = demo.synthesise(demo.BANDS[6], seed=2, seconds=seconds).astype(np.float32)
    loud, quiet = (
        musicnn.describe(Spectrum.of(gain * samples.reshape(6, -1)), checkpoint)
        for gain in (1, 0.1)
    )
    assert loud.shape == musicnn.DESCRIPTOR.shape
    assert np.allclose(loud, quiet, atol=0.01)
