"""Places in the sound space."""

import numpy as np
import pytest

from beetsplug.soundalike import model
from beetsplug.soundalike.model.space import SoundSpace


def test_a_track_gets_the_same_place_alone_as_with_others():
    rng = np.random.default_rng(0)
    features, halves = rng.normal(size=(30, 4)), rng.normal(size=(30, 2, 9))
    embeddings = features**2
    fit = model.fit(features, halves, embeddings)
    together, alone = (
        model.place(fit, features, halves, embeddings),
        model.place(fit, features[7:8], halves[7:8], embeddings[7:8]),
    )
    for name in together:
        np.testing.assert_allclose(alone[name][0], together[name][7], atol=1e-5)
    space = SoundSpace.within(fit)
    terms = space.cosine_terms(space.centred(halves[[3, 7]]))
    assert terms.sum() == pytest.approx(together["sound"][3] @ together["sound"][7], abs=1e-5)


def test_tracks_that_are_shifted_alike_find_each_other_unless_the_shift_is_given():
    rng = np.random.default_rng(0)
    halves = rng.normal(size=(200, 1, 30)) + 0.3 * rng.normal(size=(200, 2, 30))
    shift, shifted = rng.normal(size=(1, 30)), np.arange(200) < 40
    halves[shifted] += shift

    def like_share(shifts):
        vectors = SoundSpace.fit(halves, shifts).project(halves)
        return shifted[np.argsort(-vectors[shifted] @ vectors.T)[:, 1:11]].mean()

    assert like_share(None) > 0.5
    assert like_share(2 * shift) < 0.3
