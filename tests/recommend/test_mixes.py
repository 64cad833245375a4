"""The names of mixes, and the ranks that favour tracks."""

import numpy as np

from beetsplug.soundalike.recommend import mixes
from beetsplug.soundalike.track import Track


def test_a_mix_is_named_from_its_tags():
    tracks = [Track(id=0, artist=name, genres="Trip Hop", first_year=1994) for name in "AABBC"]
    assert mixes.name_of(tracks) == "1990s Trip Hop with A and B"
    assert mixes.name_of([Track(id=0)]) == "Mix"
    assert mixes.ranks(np.array([5, np.nan, 1, 3, 3])).tolist() == [0.75, 0, -0.75, 0, 0]
