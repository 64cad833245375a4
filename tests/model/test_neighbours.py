"""The search for nearest neighbours, against brute force."""

import tracemalloc

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from beetsplug.soundalike.model import neighbours
from beetsplug.soundalike.model.neighbours import nearest_points

POINTS = {
    "scattered": lambda rng, tracks: rng.normal(size=(tracks, 8)),
    "far from the origin": lambda rng, tracks: rng.normal(1000, size=(tracks, 8)),
    "tied": lambda rng, tracks: rng.integers(0, 3, (tracks, 3)),
    "equal": lambda rng, tracks: np.ones((tracks, 4)),
}


def points_of(kind, tracks):
    return POINTS[kind](np.random.default_rng(0), tracks).astype(np.float32)


def between(points):
    lengths = cdist(points, points)
    np.fill_diagonal(lengths, np.inf)
    return lengths


def check_others(points, found, lengths):
    """Each neighbour is another point, named once, at the length given, the nearest first."""
    actual = np.take_along_axis(between(points), found, 1)
    np.testing.assert_allclose(lengths**2, actual**2, atol=1e-4)
    assert (np.diff(np.sort(found)) > 0).all()
    assert (np.diff(lengths) >= 0).all()


@pytest.fixture
def in_cells(monkeypatch):
    monkeypatch.setattr(neighbours, "EXACT_SEARCH_TRACKS", 0)


@pytest.mark.parametrize("kind", POINTS)
@pytest.mark.parametrize(("tracks", "count"), [(1, 0), (2, 1), (21, 20), (100, 30), (701, 5)])
@pytest.mark.parametrize("exact_up_to", [0, 1000], ids=["every cell", "no cells"])
def test_a_full_search_finds_the_nearest(monkeypatch, kind, tracks, count, exact_up_to):
    monkeypatch.setattr(neighbours, "EXACT_SEARCH_TRACKS", exact_up_to)
    monkeypatch.setattr(neighbours, "BLOCK_VALUES", 3000)
    points = points_of(kind, tracks)
    found, lengths = nearest_points(points, count, cells=tracks)
    check_others(points, found, lengths)
    np.testing.assert_allclose(lengths**2, np.sort(between(points))[:, :count] ** 2, atol=1e-4)


@pytest.mark.usefixtures("in_cells")
def test_a_few_cells_hold_most_neighbours_and_the_same_each_time():
    points = points_of("scattered", 2000)
    found, lengths = nearest_points(points, 10, cells=8)
    check_others(points, found, lengths)
    assert np.mean(lengths <= np.sort(between(points))[:, [9]] + 1e-4) > 0.9
    np.testing.assert_array_equal(found, nearest_points(points, 10, cells=8)[0])


@pytest.mark.usefixtures("in_cells")
@pytest.mark.parametrize("kind", POINTS)
def test_a_point_whose_cells_hold_too_few_still_gets_all_its_neighbours(kind):
    points = points_of(kind, 400)
    check_others(points, *nearest_points(points, 25, cells=1))


@pytest.mark.parametrize("kind", ["scattered", "equal"])
def test_no_table_of_all_pairs_is_made(monkeypatch, kind):
    monkeypatch.setattr(neighbours, "BLOCK_VALUES", 30_000)
    points = points_of(kind, 3000)
    tracemalloc.start()
    try:
        nearest_points(points, 5)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < len(points) ** 2
