"""The sound space, where the cosine of two tracks tells how alike they sound."""

from collections.abc import Mapping
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from ..arrays import Floats

DIMENSIONS = 96
SHRINKAGE = 0.3
SCATTER_NEIGHBOURS = 3
HUB_NEIGHBOURS = 10
SAME_TRACK = 0.999

NORMAL_SCORES = np.linspace(-2.6, 2.6, 27)
QUANTILES = np.array([NormalDist().cdf(score) for score in NORMAL_SCORES])


class SoundSpace(NamedTuple):
    knots: Floats
    centre: Floats
    axes: Floats
    """Shape (width, dimensions)."""
    landmarks: Floats
    """The fitted tracks' coordinates, against which hubs are measured."""

    @classmethod
    def within(cls, model: Mapping[str, Floats]) -> "SoundSpace":
        return cls(*(model[name] for name in cls._fields))

    @classmethod
    def fit(cls, halves: Floats, shifts: Floats | None = None) -> "SoundSpace":
        """Learn from the descriptors of each track's halves, shape (tracks, 2, width).

        What differs within one song says little about which songs belong
        together, so those directions are scaled down. A second pass does the same
        with what differs between nearest neighbours. Neither needs tags.

        `shifts`, shape (shifts, width), are more directions to scale down, in normal scores:
        the longer, the more. They are for what a library cannot show by itself, as a track
        shares its encoding with its other half and would find neighbours that share it too.
        """
        knots = knots_of(halves)
        scores = normal_scores(halves, knots)
        centre = scores.mean(axis=(0, 1))
        tracks = scores.mean(axis=1) - centre
        if shifts is None:
            shifts = np.zeros((0, len(knots)))

        noise = _scatter(scores[:, 0] - scores[:, 1])
        neighbours = _nearest(unit(tracks @ _axes(tracks, noise, shifts)))
        noise += np.mean([_scatter(tracks - tracks[n]) for n in neighbours.T], axis=0)
        axes = _axes(tracks, noise, shifts)
        return cls(knots, centre, axes, unit(tracks @ axes))

    def project(self, halves: Floats) -> Floats:
        """Return unit vectors, shape (tracks, dimensions)."""
        return unit(self.centred(halves) @ self.axes)

    def cosine_terms(self, tracks: Floats) -> Floats:
        """Split the cosine of two `centred` tracks into a term a descriptor."""
        lengths = np.linalg.norm(tracks @ self.axes, axis=1, keepdims=True).clip(1e-6)
        pulls = unit(tracks @ self.axes)[::-1] @ self.axes.T
        terms: Floats = (tracks / lengths * pulls).mean(axis=0)
        return terms

    def centred(self, halves: Floats) -> Floats:
        centred: Floats = normal_scores(halves, self.knots).mean(axis=1) - self.centre
        return centred

    def hubness(self, vectors: Floats) -> Floats:
        """How close each track is to its nearest landmarks. A hub is close to many."""
        return _hubness(vectors @ self.landmarks.T)


def distances(vectors: Floats) -> Floats:
    """One less the cosine, between every two unit vectors: 0 is the same, 1 unrelated."""
    cosines: Floats = vectors @ vectors.T
    return np.subtract(1, cosines, out=cosines).clip(0, out=cosines)


def without_hubs(cosines: Floats, row_hubness: Floats, column_hubness: Floats) -> Floats:
    similarity = cosines - column_hubness / 2
    similarity -= row_hubness[:, None] / 2
    return similarity


def _scatter(differences: Floats) -> Floats:
    return differences.T @ differences / len(differences)


def _axes(tracks: Floats, noise: Floats, shifts: Floats) -> Floats:
    """The principal axes of `tracks` after whitening by `noise` and `shifts`."""
    shrunk = (1 - SHRINKAGE) * noise + np.diag(SHRINKAGE * noise.diagonal() + 1e-3)
    # Shrinking these too would play down every value that they touch, in all directions.
    shrunk += shifts.T @ shifts
    whitening = np.linalg.inv(np.linalg.cholesky(shrunk)).T
    _, directions = np.linalg.eigh(_scatter(tracks @ whitening))
    axes: Floats = whitening @ directions[:, ::-1][:, :DIMENSIONS]
    return axes


def unit(vectors: Floats) -> Floats:
    lengths = np.sqrt(np.vecdot(vectors, vectors))[:, None]
    return np.asarray(vectors / lengths.clip(1e-6), np.float32)


def _hubness(cosines: Floats) -> Floats:
    others = np.where(cosines < SAME_TRACK, cosines, 0)
    count = min(HUB_NEIGHBOURS, others.shape[1])
    hubness: Floats = np.partition(others, -count)[:, -count:].mean(axis=1)
    return hubness


def _nearest(vectors: Floats) -> np.ndarray:
    cosines = vectors @ vectors.T
    hubness = _hubness(cosines)
    similarity = without_hubs(cosines, hubness, hubness)
    np.fill_diagonal(similarity, -np.inf)
    count = min(SCATTER_NEIGHBOURS, len(vectors))
    return np.argpartition(similarity, -count)[:, -count:]


def knots_of(values: Floats) -> Floats:
    """Return each column's values at `QUANTILES`, shape (width, quantiles)."""
    pooled = values.reshape(-1, values.shape[-1]).astype(np.float64)
    knots: Floats = np.quantile(pooled, QUANTILES, axis=0).T
    return knots


def normal_scores(values: Floats, knots: Floats) -> Floats:
    """Map values of any scale or skew to a normal distribution."""
    by_column = zip(np.ascontiguousarray(values.T, np.float64), knots, strict=True)
    return np.array([np.interp(v, k, NORMAL_SCORES) for v, k in by_column]).T
