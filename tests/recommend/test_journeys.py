"""Paths from one track to another, on arrays."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from beetsplug.soundalike.model.space import unit
from beetsplug.soundalike.recommend import journeys

from support.arrays import SEEDS, tracks_for


def travel(sound, size, tracks=None):
    tracks = tracks or tracks_for(sound)
    route = journeys.Route(tracks[0], tracks[-1], size, 0.3)
    path = journeys.journey(sound, np.arange(len(sound)), lambda r: [tracks[i] for i in r], route)
    return [track.row for track in path]


@given(SEEDS, st.integers(2, 30), st.integers(0, 30), st.sampled_from([0, 0.01, 1]))
def test_a_journey_has_exactly_its_size_even_between_islands(seed, size, spare, noise):
    rng = np.random.default_rng(seed)
    islands = np.eye(4)[np.sort(rng.integers(4, size=size + spare))]
    rows = travel(unit(islands + noise * rng.normal(size=islands.shape)), size)
    assert (len(rows), len(set(rows)), rows[0], rows[-1]) == (size, size, 0, size + spare - 1)


def test_a_journey_follows_the_music_where_no_straight_line_does():
    """The tracks lie on an arc whose ends are nearer each other across its gap."""
    angles = np.linspace(0, 1.5 * np.pi, 3000)
    shuffled = np.r_[0, np.random.default_rng(0).permutation(np.arange(1, 2999)), 2999]
    rows = travel(unit(np.c_[np.cos(angles), np.sin(angles)])[shuffled], 12)
    assert np.allclose(np.diff(angles[shuffled][rows]), 1.5 * np.pi / 11, atol=0.1)


def test_a_journey_has_no_two_versions_of_a_song():
    sound = unit(np.random.default_rng(0).normal(size=(40, 3)))
    tracks = [
        t._replace(artist="A", title=f"Song {'abcdefgh'[t.row % 8]}") for t in tracks_for(sound)
    ]
    assert len({row % 8 for row in travel(sound, 6, tracks)}) == 6
