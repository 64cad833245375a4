"""The ways to score every track against a set of seeds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..model import Model
from ..model.space import without_hubs

SOFTNESS = 0.15
UNLIKE_WEIGHT = 0.5
BLOCK_VALUES = 2_000_000  # Bounds the memory that many seeds take.

Rows = Sequence[int]


def _soft_maximum(similarities: Floats, axis: int) -> Floats:
    """Lets every close seed count, where a mean lets the far ones count against."""
    best = similarities.max(axis=axis)
    shares = np.exp((similarities - best) / SOFTNESS).mean(axis=axis)
    soft: Floats = best + SOFTNESS * np.log(shares)
    return soft


# Logan names these for distances: the least distance is the greatest similarity.
COMBINERS: dict[str, Callable[..., Floats]] = {
    "min": np.max,
    "median": np.median,
    "mean": np.mean,
    "soft": _soft_maximum,
}


@dataclass(frozen=True)
class Method:
    similarity: Callable[[Model, Rows, slice], Floats]
    """Given a model, seeds and tracks, returns an array (seeds, tracks)."""
    default_combine: str

    def scores(
        self, model: Model, seeds: Rows, unliked: Rows = (), combine: str | None = None
    ) -> Floats:
        """Return a score for each row of the model. Higher is more alike."""
        scores = self._combined(model, seeds, combine or self.default_combine)
        if len(unliked):
            scores -= UNLIKE_WEIGHT * self._combined(model, unliked, "min")
        return scores

    def _combined(self, model: Model, seeds: Rows, combine: str) -> Floats:
        step = max(BLOCK_VALUES // len(seeds), 1)
        blocks = (slice(i, i + step) for i in range(0, len(model["hubness"]), step))
        return np.concatenate(
            [COMBINERS[combine](self.similarity(model, seeds, b), axis=0) for b in blocks]
        )


def _sound(model: Model, seeds: Rows, tracks: slice) -> Floats:
    vectors, hubness = model["sound"], model["hubness"]
    return without_hubs(vectors[seeds] @ vectors[tracks].T, hubness[seeds], hubness[tracks])


def _content(model: Model, seeds: Rows, tracks: slice) -> Floats:
    """One less the Euclidean distance, scaled so that unrelated tracks get about 0."""
    ours, theirs = model["features"][seeds], model["features"][tracks]
    squares = np.vecdot(ours, ours)[:, None] + np.vecdot(theirs, theirs) - 2 * ours @ theirs.T
    similarity: Floats = 1 - np.sqrt(squares.clip(0) / (2 * ours.shape[1]))
    return similarity


SOUND = Method(_sound, default_combine="soft")
METHODS = {
    "blend": SOUND,  # With no playlists to learn from, sound is its only signal.
    "sound": SOUND,
    "content": Method(_content, default_combine="min"),
}
