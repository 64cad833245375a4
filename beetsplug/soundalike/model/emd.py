"""Logan's distance: the earth mover's distance between signatures, over symmetric KL.

A signature has one row a cluster: its weight, its means, then its variances.
"""

import numpy as np

from ..arrays import Floats


def distances(ours: Floats, theirs: Floats) -> Floats:
    """Return the distance from one signature to each of a stack of others."""
    import ot

    weights, their_weights = _weights(ours), _weights(theirs)
    costs = _divergences(ours.astype(np.float64), theirs.astype(np.float64))
    return np.array(
        [
            ot.emd2(target, weights, cost, center_dual=False, check_marginals=False)
            for target, cost in zip(their_weights, costs, strict=True)
        ]
    )


def lower_bounds(ours: Floats, theirs: Floats) -> Floats:
    """What moving would cost if each cluster could go wholly to its nearest. Far quicker."""
    costs = _divergences(ours.astype(np.float32), theirs.astype(np.float32))
    there = np.vecdot(costs.min(axis=2), _weights(theirs))
    bounds: Floats = np.maximum(there, costs.min(axis=1) @ _weights(ours))
    return bounds


def _weights(signatures: Floats) -> Floats:
    weights = signatures[..., 0].astype(np.float64)
    shares: Floats = weights / weights.sum(axis=-1, keepdims=True)
    return shares


def _divergences(ours: Floats, theirs: Floats) -> Floats:
    """KL(p, q) + KL(q, p) for diagonal Gaussians, shape (signatures, theirs, ours)."""

    def terms(clusters: Floats) -> tuple[Floats, Floats]:
        # The first of p times the second of q is Σ (var p + (mean p - mean q)²) / var q.
        mean, variance = np.split(clusters[..., 1:], 2, axis=-1)
        first = variance + mean**2, -2 * mean, np.ones_like(clusters[..., :1])
        second = 1 / variance, mean / variance, (mean**2 / variance).sum(axis=-1, keepdims=True)
        return np.concatenate(first, axis=-1), np.concatenate(second, axis=-1)

    left = np.concatenate(terms(theirs), axis=-1)
    right = np.concatenate(terms(ours)[::-1], axis=-1)
    sums = (left.reshape(-1, left.shape[-1]) @ right.T).reshape(*theirs.shape[:2], -1)
    divergences: Floats = (sums / 2 - ours.shape[-1] // 2).clip(0)
    return divergences
