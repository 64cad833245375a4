"""Places on the map, on arrays."""

import numpy as np

from beetsplug.soundalike.model import layout
from beetsplug.soundalike.model.space import unit


def test_tracks_beyond_the_anchors_land_in_their_own_cluster():
    rng = np.random.default_rng(0)
    clusters = rng.integers(4, size=600)
    vectors = unit(rng.normal(size=(4, 16))[clusters] + 0.3 * rng.normal(size=(600, 16)))
    anchored = layout.lay_out(vectors[:100])
    placed = layout.place(vectors[100:], vectors[:100], anchored)
    nearest = np.linalg.norm(placed[:, None] - anchored, axis=2).argmin(axis=1)
    assert (clusters[nearest] == clusters[100:]).all()
