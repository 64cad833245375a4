"""Join MusiCNN's embedding to the sound space.

The sound space is best at telling one record from another, and the embedding one kind of music from
another. In the joined vectors, the cosine is a mix of both cosines.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from .space import unit

SHARE = 0.35
DIMENSIONS = 24
RIDGE = 1.0
LEAST_HEARD = 0.5  # With fewer embeddings than this share, most would be guesses.


class Style(NamedTuple):
    style_centre: Floats
    style_axes: Floats
    """Shape (width, dimensions), with no dimensions if the embedding is not used."""
    style_guess: Floats
    """Takes the sound space to those dimensions, for a track that has no embedding yet."""

    @classmethod
    def within(cls, model: Mapping[str, Floats]) -> "Style":
        return cls(*(model[name] for name in cls._fields))

    @classmethod
    def fit(cls, sound: Floats, embeddings: Floats) -> "Style":
        heard, width = has_embedding(embeddings), embeddings.shape[1]
        if heard.mean() < LEAST_HEARD:
            return cls(np.zeros(width), np.zeros((width, 0)), np.zeros((sound.shape[1], 0)))
        values, sound = embeddings[heard].astype(np.float64), sound[heard].astype(np.float64)
        centre = values.mean(axis=0)
        _, directions = np.linalg.eigh((values - centre).T @ (values - centre))
        axes = directions[:, ::-1][:, :DIMENSIONS]
        scatter = sound.T @ sound + RIDGE * np.eye(sound.shape[1])
        return cls(centre, axes, np.linalg.solve(scatter, sound.T @ unit((values - centre) @ axes)))

    def join(self, sound: Floats, embeddings: Floats) -> Floats:
        """Return unit vectors, given those of the sound space."""
        if not self.style_axes.size:
            return sound
        style, heard = sound @ self.style_guess, has_embedding(embeddings)
        style[heard] = (embeddings[heard] - self.style_centre) @ self.style_axes
        return unit(np.hstack([np.sqrt(1 - SHARE) * sound, np.sqrt(SHARE) * unit(style)]))


def has_embedding(embeddings: Floats) -> np.ndarray:
    """A track that has none has a row of NaN, or all have an empty one."""
    return np.asarray(np.isfinite(embeddings).any(axis=1))
