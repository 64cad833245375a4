"""The feature weights of Shao et al. 2009, against brute force."""

import numpy as np
import pytest
from hypothesis import given

from beetsplug.soundalike.model.graph import SongGraph
from beetsplug.soundalike.model.weights import WeightProblem

from support.arrays import SEEDS, lists_of, planted_lists
from support.brute_force import brute_force_weights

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
