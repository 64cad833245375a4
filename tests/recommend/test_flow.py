"""The order with the smallest jumps in sound, on arrays."""

import itertools

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from beetsplug.soundalike.model.space import distances, unit
from beetsplug.soundalike.recommend.flow import in_flow

from support.arrays import SEEDS, tracks_for


@given(SEEDS, st.integers(1, 7))
def test_flow_is_within_5_percent_of_the_best_order(seed, size):
    sound = unit(np.random.default_rng(seed).normal(size=(size, 5)))
    jumps, orders = distances(sound), np.array(list(itertools.permutations(range(size))))
    order = in_flow(sound, tracks_for(sound))
    assert sorted(order) == list(range(size))
    assert (
        jumps[order[:-1], order[1:]].sum()
        <= 1.05 * jumps[orders[:, :-1], orders[:, 1:]].sum(1).min()
    )


@given(SEEDS)
def test_flow_keeps_artists_apart_and_movements_together(seed):
    rng = np.random.default_rng(seed)
    sound = unit(np.eye(4)[np.arange(15) % 4] + 0.1 * rng.normal(size=(15, 4)))
    tracks = [t._replace(artist=f"Band {t.row % 4}") for t in tracks_for(sound)]
    for row, number in (13, 1), (0, 2), (6, 3):
        title = f"Suite in C: {'I' * number}. Air"
        tracks[row] = tracks[row]._replace(artist="B", album="Suites", title=title, number=number)
    order = in_flow(sound, tracks)
    assert order[order.index(13) :][:3] == [13, 0, 6]
    assert sum(tracks[a].artist == tracks[b].artist for a, b in itertools.pairwise(order)) == 2
