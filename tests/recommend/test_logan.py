"""The ways to use a set in Logan 2004, against brute force."""

import numpy as np
import pytest

from beetsplug.soundalike.recommend.methods import METHODS, Query, logan

from support.arrays import collection_with_frames
from support.brute_force import brute_force_emd


@pytest.fixture(scope="module")
def collection():
    return collection_with_frames()


@pytest.mark.parametrize("combine", ["min", "median", "mean", "model"])
def test_the_four_ways_to_use_a_set(collection, combine):
    seeds, recordings = [0, 1, 2], collection.recordings
    (track,) = recordings.signatures([9])
    if combine == "model":
        expected = brute_force_emd(recordings.set_signature(seeds), track)
    else:
        expected = getattr(np, combine)(
            [brute_force_emd(s, track) for s in recordings.signatures(seeds)]
        )
    score = METHODS["emd"].scores(collection, Query(seeds, combine=combine))[9]
    assert (1 - score) * logan.TYPICAL_DISTANCE == pytest.approx(expected)


@pytest.mark.parametrize(
    "query", [Query([0]), Query([0, 1, 2], [3]), Query([0, 1, 2], combine="mean")]
)
def test_a_shortlist_keeps_the_best_and_ranks_the_rest_below(collection, monkeypatch, query):
    exact = np.argsort(-METHODS["emd"].scores(collection, query))
    monkeypatch.setattr(logan, "BOUNDED", (len(exact) * 3 // 4, 1000))
    monkeypatch.setattr(logan, "EXACT", (20, 50))
    scores = METHODS["emd"].scores(collection, query)
    assert np.argsort(-scores)[:6].tolist() == exact[:6].tolist()
    assert np.isfinite(scores).all()
