"""Tempo, key and energy of generated sounds whose answers are known."""

import numpy as np
import pytest
from beets.dbcore.types import MusicalKey

from beetsplug.soundalike.audio.descriptors import MUSICNN, PULSE, musicnn
from beetsplug.soundalike.audio.measures import CALM_TAGS, KEYS, LIVELY_TAGS, NEEDS, measures_of
from beetsplug.soundalike.audio.spectrum import SAMPLE_RATE, Spectrum

TIME = np.arange(30 * SAMPLE_RATE) / SAMPLE_RATE
NOISE = np.random.default_rng(0).standard_normal(len(TIME))
MAJOR = ((0, 4, 7), (5, 9, 12), (7, 11, 14), (0, 4, 7))
MINOR = ((0, 3, 7), (5, 8, 12), (7, 11, 14), (0, 3, 7))


def drums(tempo):
    """A kick on each beat, a snare on every second one, and a hi-hat twice a beat."""
    beat = 60 / tempo
    kick = np.sin(2 * np.pi * 60 * (TIME % beat)) * np.exp(-30 * (TIME % beat))
    snare = NOISE * np.exp(-25 * ((TIME + beat) % (2 * beat)))
    hat = np.diff(NOISE, prepend=0) * np.exp(-80 * (TIME % (beat / 2)))
    return 0.5 * kick + 0.3 * snare + 0.05 * hat


def tone(pitch, time):
    hertz = 440 * 2 ** ((pitch - 69) / 12)
    return sum(np.sin(2 * np.pi * hertz * partial * time) / partial**2 for partial in (1, 2, 3))


def chords(root, cadence=MAJOR, starts=range(30)):
    """A chord over its bass note from each of the starts, in seconds, to the next."""
    pieces = np.split(TIME, np.searchsorted(TIME, starts))[1:]
    sounds = []
    for number, piece in enumerate(pieces):
        chord, time = cadence[number % len(cadence)], piece - piece[0]
        notes = sum(tone(root + step, time) for step in (chord[0] - 24, *chord))
        sounds.append(0.05 * notes * np.exp(-2 * time))
    return np.concatenate(sounds)


def stored(samples):
    spectrum = Spectrum.of(samples[: len(samples) // 6 * 6].reshape(6, -1).astype(np.float32))
    values = {d.name: d.decode(d.encode(d.describe(spectrum))) for d in NEEDS if not d.has_weights}
    assert np.isfinite(values[PULSE.name]).all()
    return values | {MUSICNN.name: np.full((1, *MUSICNN.shape), np.nan)}


def measured(samples):
    (measures,) = measures_of(stored(samples))
    return measures


@pytest.fixture(scope="module")
def band():
    return stored(drums(120) + chords(60))


@pytest.mark.parametrize("tempo", [84, 100, 128, 143.5, 171])
def test_the_tempo_of_drums_is_exact_and_they_have_no_key(tempo):
    found = measured(drums(tempo))
    assert found.tempo == pytest.approx(tempo, abs=0.3)
    assert found.key is None


@pytest.mark.parametrize("seconds", [3, 7, 12, 23])
def test_a_short_track_has_a_tempo(seconds):
    assert measured(drums(132)[: seconds * SAMPLE_RATE]).tempo == pytest.approx(132, rel=0.01)


@pytest.mark.parametrize(
    ("root", "cadence", "key"),
    [(60, MAJOR, "C"), (58, MAJOR, "A#"), (57, MINOR, "Am"), (66, MINOR, "F#m")],
)
def test_a_cadence_over_drums_has_its_key(root, cadence, key):
    assert measured(chords(root, cadence) + 0.3 * drums(120)).key == key


@pytest.mark.parametrize("semitones", [-0.4, 0.4])
def test_the_key_survives_another_tuning(semitones):
    assert measured(chords(62 + semitones, MINOR)).key == "Dm"


def test_keys_are_spelled_as_beets_spells_them():
    assert [MusicalKey().parse(key) for key in KEYS] == list(KEYS)
    assert len(set(KEYS)) == 24


@pytest.mark.parametrize("seconds", [4, 30])
@pytest.mark.parametrize("swell", [0, 0.9])
def test_noise_has_no_tempo_and_no_key(seconds, swell):
    found = measured((0.1 * NOISE * (1 + swell * np.sin(TIME)))[: seconds * SAMPLE_RATE])
    assert (found.tempo, found.key) == (None, None)


def test_a_held_chord_has_a_key_and_no_tempo():
    found = measured(0.1 * sum(tone(pitch, TIME) for pitch in (48, 52, 55)))
    assert (found.tempo, found.key) == (None, "C")


def test_chords_in_free_time_have_no_tempo():
    starts = np.cumsum([0, *np.random.default_rng(0).uniform(0.4, 2.2, 40)])
    assert measured(chords(60, starts=starts[starts < 29])).tempo is None


def test_silence_can_be_measured():
    found = measured(np.zeros_like(TIME))
    assert (found.tempo, found.key) == (None, None)
    assert found.energy < 0.1


def test_energy_rises_from_soft_chords_to_a_distorted_band():
    soft = chords(60)
    sounds = soft, 2 * soft + 0.5 * drums(120), 0.4 * np.tanh(20 * (soft + drums(170)))
    low, middle, high = (measured(sound).energy for sound in sounds)
    assert 0 <= low < 0.2 < middle < 0.6 < high <= 1


def test_loudness_changes_the_energy_alone(band):
    (loud,), quiet = measures_of(band), measured(0.1 * (drums(120) + chords(60)))
    assert (quiet.tempo, quiet.key) == (loud.tempo, loud.key)
    assert quiet.energy < loud.energy


def test_musicnn_moves_the_energy_of_the_tracks_that_have_it(band):
    heard = np.full((3, *MUSICNN.shape), -4.0 * musicnn.STEPS)
    for row, tags in enumerate((CALM_TAGS, LIVELY_TAGS)):
        heard[row][:, [list(MUSICNN.columns).index(tag) for tag in tags]] = -musicnn.STEPS
    heard[2] = np.nan
    three = {name: values.repeat(3, axis=0) for name, values in band.items()}
    calm, lively, unheard = measures_of(three | {MUSICNN.name: heard})
    assert calm.energy + 0.2 < lively.energy
    assert [unheard] == measures_of(band)


def test_a_track_without_the_descriptor_has_only_an_energy(band):
    (found,) = measures_of(band | {PULSE.name: np.full((1, *PULSE.shape), np.nan)})
    assert found == (None, None, measures_of(band)[0].energy)


def test_measures_are_plain_values(band):
    assert [type(value) for value in measures_of(band)[0]] == [float, str, float]


def test_no_tracks_have_no_measures():
    assert measures_of({d.name: d.decode(b"") for d in NEEDS}) == []
