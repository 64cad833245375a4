"""Logan's song signature: k-means clusters of MFCC frames."""

import numpy as np

from ...arrays import Floats
from ...model.kmeans import cluster
from .. import Descriptor

CLUSTERS = 16
SET_CLUSTERS = 64
COEFFICIENTS = 19
SMALLEST_VARIANCE = 0.01  # Keeps the KL divergence of a steady tone finite.


def signature(mfcc: Floats, *, clusters: int = CLUSTERS) -> Floats:
    """Return one row a cluster: its weight, 19 means and 19 variances.

    Coefficient 0, the loudness, is left out. A cluster that ends empty has weight 0.
    """
    frames = mfcc[..., 1 : COEFFICIENTS + 1].reshape(-1, COEFFICIENTS)
    means, nearest = cluster(frames, clusters)
    members = np.eye(clusters, dtype=frames.dtype)[nearest].T
    counts = members.sum(axis=1, keepdims=True)
    variances = members @ np.square(frames - means[nearest]) / np.maximum(counts, 1)
    return np.hstack([counts / len(frames), means, variances.clip(SMALLEST_VARIANCE)])


MOMENTS = [f"mfcc{i + 1}_{moment}" for moment in ("mean", "variance") for i in range(COEFFICIENTS)]
DESCRIPTOR = Descriptor(
    name="logan",
    version=1,
    describe=lambda spectrum: signature(spectrum.mfcc),
    columns=dict.fromkeys(["weight", *MOMENTS], "timbre"),
    rows=(CLUSTERS,),
    needed=True,
)
