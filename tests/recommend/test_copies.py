"""Finding likely copies among many rows."""

import numpy as np
import pytest

from beetsplug.soundalike.audio.fingerprint import BYTES
from beetsplug.soundalike.model.space import unit
from beetsplug.soundalike.recommend import copies


@pytest.mark.parametrize("spread", [0, 300])
def test_close_fingerprints_are_found_however_many_tracks_are_as_long(spread):
    rng = np.random.default_rng(0)
    bits = rng.random((5000, 8 * BYTES)) < 0.5
    bits = np.vstack([bits, bits[:100] ^ (rng.random(bits[:100].shape) < 0.1)])
    seconds = 30 + spread * rng.random(5000)
    seconds = np.concatenate([seconds, seconds[:100] + spread / 10_000])
    order = np.argsort(seconds, kind="stable")
    prints = copies.packed(list(map(bytes, np.packbits(bits[order], axis=1))))
    found = order[copies.by_fingerprint(seconds[order], prints)]
    assert sorted(found.tolist()) == [[row, 5000 + row] for row in range(100)]


@pytest.mark.parametrize("count", [0, 1, 3])
def test_empty_fingerprints_prove_nothing(count):
    assert not len(copies.by_fingerprint(np.zeros(count), copies.packed([bytes(BYTES)] * count)))


def test_equally_long_shows_give_only_a_few_pairs_each():
    sound = unit(np.random.default_rng(0).normal(size=(100, 50)))
    sound[70] = sound[20]
    is_inexact = np.ones(100, bool)
    pairs = copies.by_sound(np.full(100, 3600.0), sound, is_inexact).tolist()
    assert [20, 70] in pairs
    assert len(pairs) <= 100 * copies.CLOSEST
    assert copies.by_sound(np.full(100, 200.0), sound, is_inexact).tolist() == [[20, 70]]
    assert not len(copies.by_sound(np.full(100, 3600.0), sound, ~is_inexact))
