"""Logan's distance: the earth mover's distance between signatures, over symmetric KL.

A signature has one row a cluster: its weight, its means, then its variances.
"""

import numpy as np

from ..arrays import Floats


def distances(ours: Floats, theirs: Floats) -> Floats:
    """Return the distance from one signature to each of a stack of others."""
    from .transport import least_costs

    costs = _divergences(ours.astype(np.float64), theirs.astype(np.float64))
    return least_costs(costs, _weights(theirs), np.tile(_weights(ours), (len(theirs), 1)))


def lower_bounds(ours: Floats, theirs: Floats) -> Floats:
    """What moving would cost if each cluster could go wholly to its nearest. Far quicker."""
    costs = _divergences(ours.astype(np.float32), theirs.astype(np.float32))
    there = np.vecdot(costs.min(axis=2), _weights(theirs))
    bounds: Floats = np.maximum(there, costs.min(axis=1) @ _weights(ours))
    return bounds


def summaries(signatures: Floats) -> Floats:
    """Each signature as one Gaussian: the means, then the variances, of all its frames."""
    weights = _weights(signatures).astype(np.float32)[:, None]
    means, variances = np.split(signatures[..., 1:].astype(np.float32), 2, axis=-1)
    mean = weights @ means
    variance = weights @ (variances + (means - mean) ** 2)
    return np.hstack([mean[:, 0], variance[:, 0]])


def rough_distances(ours: Floats, theirs: Floats) -> Floats:
    """The divergence between `summaries`, shape (ours, theirs). Quicker still."""
    sums: Floats = np.hstack(_terms(ours)) @ np.hstack(_terms(theirs)[::-1]).T
    sums *= 0.5
    sums -= ours.shape[1] // 2
    return sums


def _weights(signatures: Floats) -> Floats:
    weights = signatures[..., 0].astype(np.float64)
    shares: Floats = weights / weights.sum(axis=-1, keepdims=True)
    return shares


def _divergences(ours: Floats, theirs: Floats) -> Floats:
    """KL(p, q) + KL(q, p) for diagonal Gaussians, shape (signatures, theirs, ours)."""
    left = np.concatenate(_terms(theirs[..., 1:]), axis=-1)
    right = np.concatenate(_terms(ours[..., 1:])[::-1], axis=-1)
    sums = (left.reshape(-1, left.shape[-1]) @ right.T).reshape(*theirs.shape[:2], -1)
    divergences: Floats = (sums / 2 - ours.shape[-1] // 2).clip(0)
    return divergences


def _terms(gaussians: Floats) -> tuple[Floats, Floats]:
    """The first of p times the second of q is Σ (var p + (mean p - mean q)²) / var q."""
    mean, variance = np.split(gaussians, 2, axis=-1)
    variance = variance.clip(1e-3)  # Storage may have rounded a summary's down to 0.
    first = variance + mean**2, -2 * mean, np.ones_like(mean[..., :1])
    second = 1 / variance, mean / variance, (mean**2 / variance).sum(axis=-1, keepdims=True)
    return np.concatenate(first, axis=-1), np.concatenate(second, axis=-1)
