"""A ridge regression from a track's audio to the lists that it is in."""

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Floats
from . import SAMPLE_SIZE, Model
from .lists import Lists

DIMENSIONS = 32
RIDGE = 4.0
FEATURE_LENGTH = 0.5  # How long a track's features count as, beside a sound vector's 1.


class ListRegression:
    """Predict each list's centred membership, scaled by 1 / √length, from the audio.

    The inputs are the sound space and Shao's features, which know what it leaves out, such as
    loudness. Their covariance is the library's, so it is found once for any lists.
    """

    def __init__(self, model: Model) -> None:
        self._inputs = sound, features = model["sound"], model["features"]
        sample = np.hstack([part[:: 1 + len(part) // SAMPLE_SIZE] for part in self._inputs])
        # Each feature has a variance of 1. A larger ridge is the same as a smaller input.
        feature_ridge = RIDGE * features.shape[1] / FEATURE_LENGTH**2
        self._ridge = np.repeat([RIDGE, feature_ridge], [sound.shape[1], features.shape[1]])
        self._covariance = np.cov(sample.T, bias=True)

    def axes(self, lists: Lists) -> Floats:
        """Return a matrix (inputs, dimensions) that keeps the inner products of predictions.

        There is a prediction for each list, of which only the principal components are kept.
        """
        shape = len(lists.weights), len(self._inputs[0])
        ones = np.ones(len(lists.members), np.float32)
        membership = csr_array((ones, (lists.owners, lists.members)), shape)
        sums, sizes = np.hstack([membership @ part for part in self._inputs]), lists.sizes()
        centre = lists.weights @ sums / max(lists.weights @ sizes, 1e-9)
        scales = np.sqrt(lists.weights / sizes.clip(1))
        leanings = (sums - np.outer(sizes, centre)) * scales[:, None]

        gram = lists.count_listed() * self._covariance + np.diag(self._ridge)
        whitening = np.linalg.inv(np.linalg.cholesky(gram)).T
        scatter = whitening.T @ (leanings.T @ leanings) @ whitening
        variances, directions = np.linalg.eigh(scatter)
        components = (directions * np.sqrt(variances.clip(0)))[:, -DIMENSIONS:]
        return np.asarray(whitening @ components, np.float32)
