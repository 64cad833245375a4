"""Arrays in, arrays out.

A model is a set of named arrays, so that it is stored without pickling and a
query loads only those it needs. `fit` returns the arrays that describe the
library, and `place` those with one row a track.
"""

from collections.abc import Mapping

import numpy as np

from ..arrays import Floats
from .space import SoundSpace

Model = Mapping[str, Floats]

# Raise this whenever stored models should be fitted again.
MODEL_VERSION = 1
# More tracks than this tell a fit little more, and its cost grows with their square.
SAMPLE_SIZE = 4000


def fit(features: Floats, halves: Floats) -> dict[str, Floats]:
    """Learn from `features` (tracks, width) and `halves` (tracks, 2, width)."""
    deviation = features.std(axis=0, dtype=np.float64)
    return {
        "feature_mean": features.mean(axis=0, dtype=np.float64),
        "feature_scale": np.where(deviation > 0, deviation, 1),
        **SoundSpace.fit(halves)._asdict(),
    }


def place(fitted: Model, features: Floats, halves: Floats) -> dict[str, Floats]:
    """Give tracks their coordinates, whether or not the fit saw them."""
    space = SoundSpace(*(fitted[name] for name in SoundSpace._fields))
    sound = space.project(halves)
    standardised = (features - fitted["feature_mean"]) / fitted["feature_scale"]
    return {
        "features": standardised.astype(np.float32),
        "sound": sound,
        "hubness": space.hubness(sound),
    }
