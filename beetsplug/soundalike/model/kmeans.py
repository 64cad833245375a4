"""Lloyd's k-means. Importing SciPy's would cost a worker more than ten tracks do."""

import numpy as np

from ..arrays import Floats, Ints

ITERATIONS = 10


def cluster(points: Floats, count: int) -> tuple[Floats, Ints]:
    """Return the means, and the cluster of each point. A cluster may end empty."""
    # Starting from evenly spaced points needs no random numbers.
    means = points[np.linspace(0, len(points) - 1, count).astype(int)]
    one_hot = np.eye(count, dtype=points.dtype)
    for _ in range(ITERATIONS):
        members = nearest(points, means)
        sizes = np.bincount(members, minlength=count)[:, None].astype(points.dtype)
        means = np.where(sizes, one_hot[members].T @ points / np.maximum(sizes, 1), means)
    return means, members


def nearest(points: Floats, means: Floats) -> Ints:
    return np.asarray(np.argmax(points @ means.T - np.vecdot(means, means) / 2, axis=1))
