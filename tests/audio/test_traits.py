"""Words for what tracks sound like."""

import numpy as np
import pytest
from scipy.signal import butter, sosfilt

from beetsplug.soundalike.audio import traits
from beetsplug.soundalike.audio.descriptors import MUSICNN, TEXTURE, musicnn
from beetsplug.soundalike.audio.spectrum import SAMPLE_RATE, Spectrum

TIME = np.arange(30 * SAMPLE_RATE) / SAMPLE_RATE
UNHEARD = np.full(MUSICNN.shape, np.nan)


@pytest.fixture(scope="module")
def library():
    noise = np.random.default_rng(0).normal(size=len(TIME))

    def filtered(hertz, kind):
        return sosfilt(butter(2, hertz, kind, fs=SAMPLE_RATE, output="sos"), noise)

    chord = sum(np.sin(2 * np.pi * 220 * ratio * TIME) for ratio in (1, 1.5, 2, 2.5, 3, 4, 6, 8))
    sounds = {
        "hiss": filtered(4000, "highpass"),
        "rumble": filtered(90, "lowpass"),
        "drums": noise * np.exp(-30 * (TIME % 0.5)),
        "chord": chord + noise / 100,
        "noise": noise,
    }
    spectra = (Spectrum.of(np.float32(sound / 20).reshape(6, -1)) for sound in sounds.values())
    textures = np.array([TEXTURE.describe(spectrum) for spectrum in spectra])
    return list(sounds), textures


@pytest.mark.parametrize(
    ("word", "sound"),
    [
        ("bright", "hiss"),
        ("bass-heavy", "rumble"),
        ("beat-driven", "drums"),
        ("percussive", "drums"),
        ("spacious", "drums"),
        ("clear-toned", "chord"),
    ],
)
def test_a_word_fits_its_sound_best(library, word, sound):
    names, textures = library
    values = traits.measure(textures, np.array([UNHEARD] * len(names)))
    strengths = traits.strengths(values, values)
    assert names[strengths[:, traits.WORDS.index(word)].argmax()] == sound
    assert not strengths[:, : len(traits.TAGGED)].any()


def test_a_tag_is_named_only_if_it_is_true_of_both_and_not_of_all(library):
    heard = np.full((5, *MUSICNN.shape), -8.0 * musicnn.STEPS)
    for tag, rows, odds in ("jazz", [0, 1], 0), ("metal", [0, 1], -4), ("rock", slice(None), 0):
        heard[rows, :, musicnn.EMBEDDING + musicnn.TAGS.index(tag)] = odds * musicnn.STEPS
    values = traits.measure(library[1][[0] * 5], heard)
    strengths = traits.strengths(values, values)
    assert traits.in_common(strengths[[0, 1]]) == ["jazzy"]
    assert traits.in_common(strengths[[0, 2]]) == []
    assert (traits.before("jazzy", "Cool Jazz"), traits.before("sad", "Folk")) == ("", "Sad Folk")
