"""Arrays in, arrays out.

A model is a set of named arrays, so that it is stored without pickling and a
query loads only those it needs. `fit` returns the arrays that describe the
library, and `place` those with one row a track.
"""

from collections.abc import Callable, Mapping

import numpy as np

from ..arrays import Floats, Ints
from .space import SoundSpace, has_embedding, knots_of, normal_scores

Model = Mapping[str, Floats]

# Raise this whenever stored models should be fitted again.
MODEL_VERSION = 3
# More tracks than this tell a fit little more, and its cost grows with their square.
SAMPLE_SIZE = 4000
PLACED_AT_ONCE = 2000
# Rows are in the order of their hashes, so this many of the first stand for all.
FAIR_SAMPLE = 200


def row_count(model: Model) -> int:
    return len(model["hubness"])


def fit(
    features: Floats, halves: Floats, embedding: int = 0, shifts: Floats | None = None
) -> dict[str, Floats]:
    """Learn from `features` (tracks, width), and from what `SoundSpace.fit` takes."""
    knots = knots_of(features)
    scores = normal_scores(features, knots)
    return {
        "feature_knots": knots,
        "feature_mean": scores.mean(axis=0),
        "feature_scale": scores.std(axis=0).clip(0.1),
        **SoundSpace.fit(halves, embedding, shifts)._asdict(),
    }


def place(fitted: Model, features: Floats, halves: Floats) -> dict[str, Floats]:
    """Give tracks their coordinates, whether or not the fit saw them."""
    space = SoundSpace.within(fitted)
    sound = space.project(halves)
    scores = normal_scores(features, fitted["feature_knots"])
    standardised = (scores - fitted["feature_mean"]) / fitted["feature_scale"]
    return {
        "features": standardised.astype(np.float32),
        "sound": sound,
        "hubness": space.hubness(sound),
        "has_embedding": has_embedding(halves),
    }


def place_all(
    features: Floats,
    halves: Floats,
    *,
    fit_on: Ints,
    fit: Callable[[Floats, Floats], dict[str, Floats]] = fit,
) -> dict[str, Floats]:
    """Make a whole model in memory, fitted to the rows `fit_on`."""
    sample = np.random.default_rng(0).permutation(fit_on)[:SAMPLE_SIZE]
    fitted = fit(features[sample], halves[sample])
    blocks = (slice(i, i + PLACED_AT_ONCE) for i in range(0, len(features), PLACED_AT_ONCE))
    parts = [place(fitted, features[block], halves[block]) for block in blocks]
    return fitted | {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
