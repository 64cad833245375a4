"""The song graph of Shao et al. 2009, against brute force."""

import numpy as np
import pytest

from beetsplug.soundalike.model import graph, neighbours
from beetsplug.soundalike.model.graph import SongGraph

from support.arrays import islands
from support.brute_force import brute_force_adjacency, brute_force_green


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
    monkeypatch.setattr(neighbours, "EXACT_SEARCH_TRACKS", 0)
    found = SongGraph.of(points, modes=2).neighbours
    assert np.mean([np.isin(a, b) for a, b in zip(exact, found, strict=True)]) > 0.95
