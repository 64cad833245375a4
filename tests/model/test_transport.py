"""The transport solver, against a general linear programme."""

import numpy as np
import pytest
from scipy.optimize import linprog

from beetsplug.soundalike.model import emd
from beetsplug.soundalike.model.transport import least_costs

PROBLEMS = 6


def programme(costs, supply, demand):
    leaving = np.kron(np.eye(len(supply)), np.ones(len(demand)))
    arriving = np.kron(np.ones(len(supply)), np.eye(len(demand)))
    sums = np.vstack([leaving, arriving])
    return linprog(costs.ravel(), A_eq=sums, b_eq=np.append(supply, demand)).fun


def shares(weights):
    return weights / weights.sum(axis=-1, keepdims=True)


def with_zeros(rng, shape):
    weights = rng.integers(0, 2, shape)
    weights[:, -1] = 1
    return weights


COSTS = {
    "random": lambda rng, shape: 100 * rng.random(shape),
    "tied": lambda rng, shape: rng.integers(0, 3, shape).astype(float),
    "wide": lambda rng, shape: 10 ** rng.uniform(-1, 7, shape),
    "free": lambda rng, shape: np.zeros(shape),
}
WEIGHTS = {
    "random": lambda rng, shape: rng.random(shape),
    "equal": lambda rng, shape: np.ones(shape),  # Every basis is then degenerate.
    "zeros": with_zeros,
}


@pytest.mark.parametrize("shape", [(16, 16), (16, 64), (64, 16), (1, 3), (3, 1)], ids=str)
@pytest.mark.parametrize("weights", WEIGHTS)
@pytest.mark.parametrize("prices", COSTS)
def test_the_cost_is_the_least(shape, weights, prices):
    rng = np.random.default_rng(0)
    costs = COSTS[prices](rng, (PROBLEMS, *shape))
    supplies, demands = (shares(WEIGHTS[weights](rng, (PROBLEMS, size))) for size in shape)
    expected = list(map(programme, costs, supplies, demands))
    np.testing.assert_allclose(least_costs(costs, supplies, demands), expected, 1e-7, 1e-9)


def test_a_dear_route_does_not_blur_the_cheap_ones():
    costs = np.array([[[1.001, 1, 1e9], [1, 1.001, 1e9], [1e9, 1e9, 1]]])
    thirds = np.full((1, 3), 1 / 3)
    assert least_costs(costs, thirds, thirds) == pytest.approx([1], rel=1e-9)


@pytest.fixture
def signatures():
    """As they are stored, with empty clusters and a silent one."""
    rng = np.random.default_rng(0)
    values = rng.lognormal(size=(8, 16, 39))
    values[:, :, 0] = shares(values[:, :, 0] * with_zeros(rng, (8, 16)))
    values[:, -1, 1:] = np.repeat([0, 0.01], 19)
    return values.astype(np.float16)


def test_equal_signatures_are_no_distance_apart(signatures):
    for one in signatures:
        assert emd.distances(one, np.array([one, one[::-1]])) == pytest.approx([0, 0], abs=1e-8)


def test_a_distance_is_the_same_both_ways_and_in_any_company(signatures):
    together = emd.distances(signatures[0], signatures[1:])
    alone = [emd.distances(one, signatures[:1])[0] for one in signatures[1:]]
    np.testing.assert_allclose(together, alone, 1e-9)
