"""The method and baselines of Shao et al. 2009, against brute force."""

import numpy as np
import scipy.linalg
import scipy.stats

from beetsplug.soundalike.model import graph
from beetsplug.soundalike.recommend.methods import METHODS, Query, shao

from support.arrays import collection_of, islands
from support.brute_force import brute_force_adjacency, brute_force_green


def test_dwa_propagates_ratings_as_in_equation_5():
    collection = collection_of(np.random.default_rng(0).normal(size=(90, 4)))
    adjacency, _ = brute_force_adjacency(collection.model["features"], graph.NEIGHBOURS)
    ratings = np.zeros(90)
    ratings[[3, 4, 5]], ratings[6] = 1, -1
    expected = brute_force_green(adjacency, graph.MODES) @ ratings
    scores = METHODS["dwa"].scores(collection, Query([3, 4, 5], unliked=[6]))
    np.testing.assert_allclose(scores, expected / np.abs(expected).max(), atol=1e-3)


def test_equal_ratings_are_ranked_by_shortest_path():
    scores = shao.rank(np.array([2, 1, 1, 1, 0.9]), np.array([9, 3, 1, 2, 0]))
    assert np.argsort(-scores).tolist() == [0, 2, 3, 1, 4]


def test_tracks_that_no_path_reaches_come_last():
    scores = METHODS["dwa"].scores(collection_of(np.tile(islands(2, 60), 20)), Query([0]))
    assert scores[::2].min() > scores[1::2].max() > -np.inf


def test_hybrids_closest_seed_counts_shared_playlists():
    features = np.arange(12.0)[:, None] + np.zeros(3)
    collection, track = collection_of(features, [[2, 11]]), np.array([2])
    assert METHODS["content"].closest_seeds(collection, [0, 11], track) == [0]
    assert METHODS["hybrid"].closest_seeds(collection, [0, 11], track) == [11]


def test_the_baselines():
    features = np.random.default_rng(0).normal(size=(6, 3))
    collection = collection_of(features, [[0, 1, 2], [0, 1], [3, 4]], artists="aabbac")
    scores = {
        name: method.scores(collection, Query([0]))
        for name, method in METHODS.items()
        if name != "emd"
    }
    assert scores["artist"][1:].tolist() == [1, -np.inf, -np.inf, 1, -np.inf]
    assert scores["cooccurrence"][1:].tolist() == [2, 1, -np.inf, -np.inf, -np.inf]
    expected = scipy.stats.zscore([2, 1, 0, 0, 0]) + scipy.stats.zscore(scores["content"][1:])
    np.testing.assert_allclose(scores["hybrid"][1:], expected, atol=1e-5)
