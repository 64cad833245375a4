"""Lay tracks out on a plane, so that those that sound alike lie together."""

import numpy as np

from ..arrays import Floats

ANCHORS = 2000
PERPLEXITY = 30
NEIGHBOURS = 8
SOFTNESS = 0.05
REACH = 0.05
PLACED_AT_ONCE = 4000


def lay_out(anchors: Floats) -> Floats:
    """Return t-SNE's positions for unit vectors, within the unit square."""
    from sklearn.manifold import TSNE

    points = anchors[:, :2]
    if len(np.unique(anchors, axis=0)) > 3:
        perplexity = min(PERPLEXITY, len(anchors) ** 0.5)
        points = TSNE(perplexity=perplexity, max_iter=500, random_state=0).fit_transform(anchors)
    middle = (points.max(axis=0) + points.min(axis=0)) / 2
    return np.asarray(0.5 + (points - middle) / (np.ptp(points, axis=0).max() or 1), np.float64)


def place(vectors: Floats, anchors: Floats, positions: Floats) -> Floats:
    """Put each vector among its nearest anchors, which is far quicker than t-SNE on all."""
    count = min(NEIGHBOURS, len(anchors))
    parts = [positions[:0]]
    for start in range(0, len(vectors), PLACED_AT_ONCE):
        cosines = vectors[start : start + PLACED_AT_ONCE] @ anchors.T
        nearest = np.argpartition(cosines, -count)[:, -count:]
        # A mean over distant clusters would fall in the empty space between them.
        apart = positions[nearest] - positions[cosines.argmax(axis=1), None]
        closeness = np.take_along_axis(cosines, nearest, axis=1).astype(np.float64) / SOFTNESS
        weights = np.exp(closeness - np.vecdot(apart, apart) / REACH**2)[..., None]
        parts.append((weights * positions[nearest]).sum(axis=1) / weights.sum(axis=1))
    return np.concatenate(parts)
