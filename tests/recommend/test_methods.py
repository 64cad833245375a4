"""What all methods promise, and how they combine seeds."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from beetsplug.soundalike.recommend import combine as combining
from beetsplug.soundalike.recommend.methods import METHODS, Query

from support.arrays import SEEDS, collection_of


@pytest.mark.parametrize("name", METHODS)
@settings(max_examples=30)
@given(
    seed=SEEDS,
    tracks=st.integers(2, 30),
    width=st.integers(1, 30),
    scale=st.sampled_from([0, 1, 1e3]),
)
def test_every_method_scores_any_small_library(name, seed, tracks, width, scale):
    rng, method = np.random.default_rng(seed), METHODS[name]
    collection = collection_of(
        scale * rng.normal(size=(tracks, width)),
        [[0, 1], *(rng.integers(tracks, size=rng.integers(9)) for _ in range(rng.integers(5)))],
        artists=rng.integers(3, size=tracks),
        frames=min(scale, 1) * rng.normal(size=(tracks, 30, 20)),
    )
    query = Query(list(range(0, tracks, 3)), [tracks - 1], rng.choice([None, *method.combines]))
    scores = method.scores(collection, query)
    assert scores.shape == (tracks,)
    assert (np.isfinite(scores) if method.combines else scores < np.inf).all()
    np.testing.assert_array_equal(scores, method.scores(collection, query))
    assert set(method.closest_seeds(collection, query.seeds, np.arange(tracks))) <= set(query.seeds)


@pytest.mark.parametrize("combine", ["min", "median", "mean"])
def test_content_combines_standardised_distances(combine, monkeypatch):
    monkeypatch.setattr(combining, "BLOCK_VALUES", 35)  # Several blocks must join up.
    collection = collection_of(
        np.random.default_rng(0).lognormal(size=(40, 8)) * 10.0 ** np.arange(8)
    )
    features = collection.model["features"]
    np.testing.assert_allclose([features.mean(axis=0), features.std(axis=0) - 1], 0, atol=1e-5)
    expected = getattr(np, combine)(cdist(features[:5], features[5:]), axis=0)
    scores = METHODS["content"].scores(collection, Query(list(range(5)), combine=combine))
    np.testing.assert_allclose((1 - scores[5:]) * 4, expected, rtol=1e-4)
