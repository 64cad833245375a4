"""Shao et al. 2009, against brute force."""

import numpy as np
import pytest
import scipy.linalg
import scipy.stats
from hypothesis import given
from hypothesis import strategies as st

from beetsplug.soundalike.model import graph, minhash
from beetsplug.soundalike.model.graph import SongGraph
from beetsplug.soundalike.model.weights import WeightProblem
from beetsplug.soundalike.recommend.methods import METHODS, Query, dwa

from support.arrays import SEEDS, collection_of, islands, lists_of, planted_lists
from support.brute_force import brute_force_adjacency, brute_force_green, brute_force_weights

TABLE_I = [[0, 1], [0, 1], [2, 3], [2, 3]]


@given(seed=SEEDS)
def test_the_weights_solve_equation_1(seed):
    rng = np.random.default_rng(seed)
    features = rng.normal(size=(14, 5))
    lists = lists_of(rng.choice(14, rng.integers(2, 7), replace=False) for _ in range(4))
    solved = WeightProblem(features, lists).solve(lists.weights)
    np.testing.assert_allclose(solved, brute_force_weights(features, lists.each()), atol=1e-4)


def test_table_i_gives_all_weight_to_the_feature_that_its_users_agree_with():
    features = np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]], float)
    lists = lists_of(TABLE_I)  # Copies of a list are merged, so each counts twice here.
    weights = WeightProblem(features, lists).solve(2 * lists.weights)
    np.testing.assert_allclose(weights, brute_force_weights(features, TABLE_I), atol=1e-3)
    assert weights[0] > 0 == weights[1]
    song_graph = SongGraph.of(features * np.sqrt(weights), neighbours=1)
    assert song_graph.neighbours.ravel().tolist() == [1, 0, 3, 2]
    assert np.isinf(song_graph.path_lengths([0])).tolist() == [False, False, True, True]


def test_planted_lists_are_found_and_a_huge_list_does_not_drown_them():
    features = np.random.default_rng(0).normal(size=(3000, 20))
    members = [*planted_lists(features[:, 7], 20), np.flatnonzero(features[:, 2] > -0.4)]
    weights = WeightProblem(features, lists_of(members)).learn(np.ones(21))
    assert weights[7] > 5 * np.delete(weights, 7).max()
    assert weights.mean() == pytest.approx(1)


def test_random_lists_leave_the_weights_equal():
    rng = np.random.default_rng(0)
    features, equal = rng.normal(size=(500, 20)), 0
    for count in [1, 3, 10, 40] * 5:
        lists = lists_of(rng.choice(500, 12, replace=False) for _ in range(count))
        equal += (WeightProblem(features, lists).learn(lists.weights) == 1).all()
    assert equal >= 18


@pytest.mark.parametrize("components", [1, 3])
@pytest.mark.parametrize("terms", [8, 999])
@pytest.mark.parametrize("dense_solver_tracks", [0, 1000])
def test_the_greens_function_equals_equation_4(components, terms, dense_solver_tracks, monkeypatch):
    monkeypatch.setattr(graph, "DENSE_SOLVER_TRACKS", dense_solver_tracks)
    points = islands(components)
    built = SongGraph.of(points, neighbours=6, modes=terms)
    assert np.isfinite(built.path_lengths([0])).sum() == len(points) / components
    expected = brute_force_green(brute_force_adjacency(points, 6)[0], terms)
    np.testing.assert_allclose(built.modes @ built.modes.T, expected, atol=5e-3)


@pytest.mark.parametrize("components", [1, 3])
def test_shortest_paths_equal_floyd_and_warshall(components):
    points = islands(components)
    _, lengths = brute_force_adjacency(points, 6)
    np.fill_diagonal(lengths, 0)
    for via in range(len(points)):
        lengths = np.minimum(lengths, lengths[:, [via]] + lengths[via])
    found = SongGraph.of(points, neighbours=6).path_lengths([0, 4])
    np.testing.assert_allclose(found, lengths[[0, 4]].min(axis=0), atol=5e-3)


def test_the_approximate_graph_finds_most_neighbours(monkeypatch):
    points = np.random.default_rng(0).normal(size=(2000, 6))
    exact = SongGraph.of(points, modes=2).neighbours
    monkeypatch.setattr(graph, "EXACT_SEARCH_TRACKS", 0)
    found = SongGraph.of(points, modes=2).neighbours
    assert np.mean([np.isin(a, b) for a, b in zip(exact, found, strict=True)]) > 0.95


def test_dwa_propagates_ratings_as_in_equation_5():
    collection = collection_of(np.random.default_rng(0).normal(size=(90, 4)))
    adjacency, _ = brute_force_adjacency(collection.model["features"], graph.NEIGHBOURS)
    ratings = np.zeros(90)
    ratings[[3, 4, 5]], ratings[6] = 1, -1
    expected = brute_force_green(adjacency, graph.MODES) @ ratings
    scores = METHODS["dwa"].scores(collection, Query([3, 4, 5], unliked=[6]))
    np.testing.assert_allclose(scores, expected / np.abs(expected).max(), atol=1e-3)


def test_equal_ratings_are_ranked_by_shortest_path():
    scores = dwa.rank(np.array([2, 1, 1, 1, 0.9]), np.array([9, 3, 1, 2, 0]))
    assert np.argsort(-scores).tolist() == [0, 2, 3, 1, 4]


def test_tracks_that_no_path_reaches_come_last():
    scores = METHODS["dwa"].scores(collection_of(np.tile(islands(2, 60), 20)), Query([0]))
    assert scores[::2].min() > scores[1::2].max() > -np.inf


@given(seed=SEEDS, noise=st.floats(0, 2))
def test_minhash_estimates_the_jaccard_index(seed, noise):
    rng = np.random.default_rng(seed)
    sets = minhash.quantise(rng.normal(size=80) + noise * rng.normal(size=(2, 80)))
    first, second = map(set, sets)
    signatures = minhash.signatures(sets)
    estimate = minhash.resemblance(signatures[:1], signatures[1:]).item()
    assert estimate == pytest.approx(len(first & second) / len(first | second), abs=0.11)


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
