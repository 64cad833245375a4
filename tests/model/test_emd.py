"""The earth mover's distance of Logan 2004, against brute force."""

import numpy as np
import pytest

from beetsplug.soundalike.model import emd

from support.arrays import collection_with_frames
from support.brute_force import brute_force_emd


@pytest.fixture(scope="module")
def collection():
    return collection_with_frames()


def test_the_distance_solves_the_transport_problem(collection):
    signatures = collection.recordings.signatures(range(5))
    distances = emd.distances(signatures[0], signatures)
    np.testing.assert_allclose(
        distances, [brute_force_emd(signatures[0], s) for s in signatures], atol=1e-6
    )
    assert distances[0] == pytest.approx(0, abs=1e-6)
    assert (emd.lower_bounds(signatures[0], signatures) <= distances + 1e-2).all()
