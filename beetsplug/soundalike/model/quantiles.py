"""Map values of any scale or skew to a normal distribution."""

from statistics import NormalDist

import numpy as np

from ..arrays import Floats

NORMAL_SCORES = np.linspace(-2.6, 2.6, 27)
QUANTILES = np.array([NormalDist().cdf(score) for score in NORMAL_SCORES])


def knots_of(values: Floats) -> Floats:
    """Return each column's values at `QUANTILES`, shape (width, quantiles)."""
    pooled = values.reshape(-1, values.shape[-1]).astype(np.float64)
    knots: Floats = np.quantile(pooled, QUANTILES, axis=0).T
    return knots


def normal_scores(values: Floats, knots: Floats) -> Floats:
    by_column = zip(np.ascontiguousarray(values.T, np.float64), knots, strict=True)
    return np.array([np.interp(v, k, NORMAL_SCORES) for v, k in by_column]).T
