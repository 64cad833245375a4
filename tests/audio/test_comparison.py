"""Telling from their audio whether two files hold one recording."""

import numpy as np
import pytest
import soundfile
import soxr

from beetsplug.soundalike.audio.analyse import NOTHING
from beetsplug.soundalike.audio.comparison import is_copy_of

from support.audio import RATE, encode, song, with_a_voice


def verdicts(one, other):
    """With each file in turn as the one that is probed."""
    return [is_copy_of(str(a), str(b), False, NOTHING) for a, b in ((one, other), (other, one))]


def test_a_loop_that_fades_out_is_matched_with_the_right_round(tmp_path):
    bar = np.random.default_rng(0).normal(size=RATE // 2 + 1) * np.linspace(0.2, 0, RATE // 2 + 1)
    loop = np.resize(bar, 20 * RATE) * np.minimum(np.geomspace(1e4, 0.1, 20 * RATE), 1)
    soundfile.write(tmp_path / "a.wav", loop, RATE)
    # Half a sample late, as padding may leave a copy.
    soundfile.write(tmp_path / "b.wav", soxr.resample(loop, RATE, 2 * RATE)[1:] / 2, 2 * RATE)
    assert verdicts(tmp_path / "a.wav", tmp_path / "b.wav") == [True, True]


@pytest.mark.parametrize(
    ("name", "codec", "rate"), [("b.mp3", None, 44_100), ("b.opus", "libopus", 48_000)]
)
def test_a_poor_encoding_is_a_copy_unless_it_has_another_part(tmp_path, name, codec, rate):
    music = song("Low Passes", seconds=30)
    original = encode(tmp_path / "a.flac", music)
    for samples, is_copy in (music, True), (with_a_voice(music), False):
        other = encode(tmp_path / name, samples, codec=codec, rate=rate, bit_rate=32_000)
        assert verdicts(original, other) == [is_copy, is_copy]


def test_silence_is_no_copy(tmp_path):
    silence = encode(tmp_path / "a.flac", np.zeros(10 * RATE))
    music = encode(tmp_path / "b.flac", song("Low Passes", seconds=10))
    assert verdicts(silence, music) == verdicts(silence, silence) == [False, False]
