"""The min-hashing of Shao et al. 2009."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from beetsplug.soundalike.model import minhash

from support.arrays import SEEDS


@given(seed=SEEDS, noise=st.floats(0, 2))
def test_minhash_estimates_the_jaccard_index(seed, noise):
    rng = np.random.default_rng(seed)
    sets = minhash.quantise(rng.normal(size=80) + noise * rng.normal(size=(2, 80)))
    first, second = map(set, sets)
    signatures = minhash.signatures(sets)
    estimate = minhash.resemblance(signatures[:1], signatures[1:]).item()
    assert estimate == pytest.approx(len(first & second) / len(first | second), abs=0.11)
