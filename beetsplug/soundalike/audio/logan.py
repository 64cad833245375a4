"""Logan's song signature: k-means clusters of MFCC frames."""

import numpy as np

from ..arrays import Floats

CLUSTERS = 16
COEFFICIENTS = 19
ITERATIONS = 10
SMALLEST_VARIANCE = 0.01  # Keeps the KL divergence of a steady tone finite.


def signature(mfcc: Floats, *, clusters: int = CLUSTERS) -> Floats:
    """Return one row a cluster: its weight, 19 means and 19 variances.

    Coefficient 0, the loudness, is left out. A cluster that ends empty has weight 0.
    """
    frames = mfcc[..., 1 : COEFFICIENTS + 1].reshape(-1, COEFFICIENTS)
    # Starting from evenly spaced frames needs no random numbers.
    means = frames[np.linspace(0, len(frames) - 1, clusters).astype(int)]
    one_hot = np.eye(clusters, dtype=frames.dtype)
    for _ in range(ITERATIONS):
        nearest = np.argmax(frames @ means.T - np.vecdot(means, means) / 2, axis=1)
        members = one_hot[nearest].T
        counts = np.bincount(nearest, minlength=clusters)[:, None].astype(frames.dtype)
        means = np.where(counts, members @ frames / np.maximum(counts, 1), means)
    variances = members @ np.square(frames - means[nearest]) / np.maximum(counts, 1)
    return np.hstack([counts / len(frames), means, variances.clip(SMALLEST_VARIANCE)])
