"""Places in the sound space."""

import numpy as np
import pytest

from beetsplug.soundalike import model
from beetsplug.soundalike.model.space import SoundSpace


def test_a_track_gets_the_same_place_alone_as_with_others():
    rng = np.random.default_rng(0)
    features, halves = rng.normal(size=(30, 4)), rng.normal(size=(30, 2, 9))
    halves[7, :, -3:] = np.nan
    fit = model.fit(features, halves, embedding=3)
    together = model.place(fit, features, halves)
    for row in 6, 7:
        alone = model.place(fit, features[[row]], halves[[row]])
        for name in together:
            np.testing.assert_allclose(alone[name][0], together[name][row], atol=1e-5)


@pytest.mark.parametrize("unheard", [0, 0.3, 0.7, 1])
def test_tracks_find_their_kind_whether_or_not_they_have_an_embedding(unheard):
    rng = np.random.default_rng(0)
    kinds, lacking = np.arange(200) % 10, rng.random(200) < unheard
    halves = rng.normal(size=(10, 1, 60))[kinds] + rng.normal(size=(200, 2, 60))
    halves[lacking, :, 40:] = np.nan
    vectors = SoundSpace.fit(halves, embedding=20).project(halves)
    nearest = np.argsort(-vectors @ vectors.T)[:, 1:11]
    assert (kinds[nearest] == kinds[:, None]).mean() > 0.95
    assert lacking[nearest][lacking].sum() <= (unheard + 0.25) * 10 * lacking.sum()


def test_tracks_that_are_shifted_alike_find_each_other_unless_the_shift_is_given():
    rng = np.random.default_rng(0)
    halves = rng.normal(size=(200, 1, 30)) + 0.3 * rng.normal(size=(200, 2, 30))
    shift, shifted = rng.normal(size=(1, 30)), np.arange(200) < 40
    halves[shifted] += shift

    def like_share(shifts):
        vectors = SoundSpace.fit(halves, shifts=shifts).project(halves)
        return shifted[np.argsort(-vectors[shifted] @ vectors.T)[:, 1:11]].mean()

    assert like_share(None) > 0.5
    assert like_share(2 * shift) < 0.3
