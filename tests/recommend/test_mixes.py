"""The names of mixes, the ratings that favour tracks, and their orders."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from beetsplug.soundalike.limits import SHAPES
from beetsplug.soundalike.model.space import unit
from beetsplug.soundalike.recommend import flow, mixes, segues
from beetsplug.soundalike.recommend.listening import ratings_in
from beetsplug.soundalike.track import Track

from support.arrays import SEEDS


def test_a_mix_is_named_from_its_tags():
    tracks = [Track(id=0, artist=name, genres="Trip Hop", first_year=1994) for name in "AABBC"]
    assert mixes.name_of(tracks) == "1990s Trip Hop with A and B"
    assert mixes.name_of([Track(id=0)]) == "Mix"
    assert mixes.name_of(tracks, ["mellow"]) == "Mellow 1990s Trip Hop with A and B"


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        ("1 3 5 0", [0.2, 0.6, 1, None]),
        ("20 100 0 0", [0.2, 1, None, None]),
        ("0 60 100", [0, 0.6, 1]),
        ("0.1 0,5 1.0", [0.1, 0.5, 1]),
        ("0.31 4", [0.31, 0.8]),
        ("2 10", [0.2, 1]),
        ("5 5 1 80", [1, 1, 0.2, 0.8]),
        ("5 " * 10 + "8", [1] * 10 + [0.8]),
        ("0.5 4.5", [0.1, 0.9]),
        ("1 1", [0.2, 0.2]),
        ("1 0 0", [1, None, None]),
        ("good -1 nan inf 5", [None, None, None, None, 1]),
    ],
)
def test_ratings_are_read_on_their_own_scale(texts, expected):
    ratings = ratings_in(dict(enumerate(texts.split())))
    assert [ratings.get(i) for i in range(len(expected))] == expected


@pytest.mark.parametrize(
    "same",
    [("Am", "8A", "1m", "a minor"), ("F#", "Gb", "2B", "7d", "F# major"), ("Bbm", "A#m", "3A")],
)
def test_a_key_is_known_in_any_notation(same):
    assert len(set(map(segues.on_the_wheel, same))) == 1


@given(seed=SEEDS)
def test_a_dj_keeps_tempos_close_and_keys_compatible(seed):
    rng = np.random.default_rng(seed)
    steps = [(100 + 5 * i, key) for i, key in enumerate(["F", "C", "Am", "Em", "Bm", "D"])]
    tracks = [Track(i, row=i, tempo=steps[i][0], key=steps[i][1]) for i in rng.permutation(6)]
    order = flow.in_flow(unit(rng.normal(size=(6, 400))), tracks, dj=True)
    assert [tracks[place].id for place in order] in ([0, 1, 2, 3, 4, 5], [5, 4, 3, 2, 1, 0])


@given(seed=SEEDS, count=st.integers(1, 40), shape=st.sampled_from(SHAPES))
def test_a_shape_keeps_every_track_and_moves_the_energy(seed, count, shape):
    rng = np.random.default_rng(seed)
    tracks = [Track(i, row=i, energy=rng.random() if i else None) for i in range(count)]
    order = flow.in_shape(unit(rng.normal(size=(count, 9))), tracks, shape)
    assert sorted(order) == list(range(count))
    if count > 20:
        energies = np.array([tracks[place].energy for place in order if place])
        first, middle, last = (
            energies[:3].mean(),
            energies[count // 2 :][:4].mean(),
            energies[-2:].mean(),
        )
        assert {"rise": first < middle < last, "fall": first > middle > last}.get(
            shape, first < middle > last
        )
