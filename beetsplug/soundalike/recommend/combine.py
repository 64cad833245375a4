"""How similarities to several seeds become one score."""

from collections.abc import Callable, Sequence

import numpy as np

from ..arrays import Floats, Ints

SOFTNESS = 0.15
BLOCK_VALUES = 2_000_000  # Bounds the memory that many seeds take.
BLOCK_TRACKS = 8192

Rows = Sequence[int]
Selection = slice | Ints
"""Some rows of the model. A slice copies nothing."""
EVERY_ROW = slice(None)


def _soft_maximum(similarities: Floats, axis: int) -> Floats:
    """Lets every close seed count, where a mean lets the far ones count against."""
    best = similarities.max(axis=axis)
    exponents = similarities - best
    exponents *= 1 / SOFTNESS
    shares = np.exp(exponents, out=exponents).mean(axis=axis)
    soft: Floats = best + SOFTNESS * np.log(shares)
    return soft


# Logan names these for distances: the least distance is the greatest similarity.
COMBINERS: dict[str, Callable[..., Floats]] = {
    "min": np.max,
    "median": np.median,
    "mean": np.mean,
    "soft": _soft_maximum,
}


def combined(
    similarity: Callable[[Selection], Floats], how: str, *, seeds: int, tracks: Selection, of: int
) -> Floats:
    """Reduce arrays (seeds, tracks) over the seeds, a block of `tracks` at a time."""
    step = min(max(BLOCK_VALUES // seeds, 1), BLOCK_TRACKS)
    blocks: list[Selection]
    if isinstance(tracks, slice):
        blocks = [slice(i, min(i + step, of)) for i in range(0, of, step)]
    else:
        blocks = [tracks[i : i + step] for i in range(0, len(tracks), step)]
    return np.concatenate([COMBINERS[how](similarity(block), axis=0) for block in blocks])


def closeness(ours: Floats, theirs: Floats) -> Floats:
    """One less the Euclidean distance, scaled so that unrelated tracks get about 0."""
    squares = np.vecdot(ours, ours)[:, None] + np.vecdot(theirs, theirs) - 2 * ours @ theirs.T
    similarity: Floats = 1 - np.sqrt(squares.clip(0) / (2 * ours.shape[1]))
    return similarity
