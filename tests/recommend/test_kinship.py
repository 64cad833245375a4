"""Finding similar listeners."""

import numpy as np
import pytest

from beetsplug.soundalike.model import minhash
from beetsplug.soundalike.model.lists import Lists
from beetsplug.soundalike.recommend import kinship

ARTISTS = np.arange(5000)


def lists_of(*ranges):
    return Lists.of((np.arange(*one), 1) for one in ranges)


@pytest.mark.parametrize("seed", range(5))
def test_signatures_estimate_the_jaccard_index_of_access_patterns(seed):
    rng = np.random.default_rng(seed)
    ours, theirs = (np.arange(start, start + rng.integers(50, 2000)) for start in (0, 40))
    exact = len(np.intersect1d(ours, theirs)) / len(np.union1d(ours, theirs))
    agreeing = np.mean(minhash.signature_of(ours, 4096) == minhash.signature_of(theirs, 4096))
    assert agreeing == pytest.approx(exact, abs=0.03)


def test_only_similar_listeners_lend_their_lists():
    own = lists_of((0, 20), (20, 40))
    similar, dissimilar = lists_of((0, 30), (100, 400)), lists_of((1000, 1400))
    both = kinship.with_borrowed(own, [dissimilar, similar, Lists.of([])], ARTISTS)
    assert [one[0] for one in both.each()] == [0, 20, 0, 100]
    assert both.weights[:2].tolist() == [1, 1]
    assert not len(kinship.with_borrowed(Lists.of([]), [similar], ARTISTS).weights)
