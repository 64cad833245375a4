"""Shao's feature weights (equations 1 and 2), in a closed form that needs no pairs."""

import numpy as np
from scipy.optimize import nnls

from ..arrays import Floats
from .lists import Lists

RIDGE = 1e-4
FOLDS = 10
TRUST_LEVELS = np.array([0, 0.25, 0.5, 0.75, 0.9])
PRIOR_LISTS = 3
DEVIATIONS = 4
BLOCK_TRACKS = 10_000


class WeightProblem:
    """Minimise wᵀQw - 2uᵀw over w ≥ 0, which is equation 1 less a constant.

    Q sums over all pairs of tracks, and u over the pairs within each list. A list
    of m tracks is scaled by 1 / (m (m - 1)), so that a long one drowns no other.
    """

    def __init__(self, features: Floats, lists: Lists) -> None:
        products = squares = np.zeros((features.shape[1],) * 2)
        for start in range(0, len(features), BLOCK_TRACKS):
            block = features[start : start + BLOCK_TRACKS].astype(np.float64)
            products, squares = products + block.T @ block, squares + (block**2).T @ block**2
        self._pairs = max(len(features) * (len(features) - 1), 1)
        self._list_pairs = lists.sizes() * (lists.sizes() - 1)
        self.q = products**2 - squares
        self.u_by_list = np.zeros((len(lists.weights), len(self.q)))
        for u, members in zip(self.u_by_list, lists.each(), strict=True):
            x = features[members].astype(np.float64)
            u[:] = x.sum(axis=0) ** 2 - (x**2).sum(axis=0)
        self.u_by_list /= self._list_pairs[:, None]
        ridge = RIDGE * self.q.diagonal().mean() + 1e-9
        self._root = np.linalg.cholesky(self.q + ridge * np.eye(len(self.q)))

    def solve(self, list_weights: Floats) -> Floats:
        """Return the weights that the paper defines."""
        target = np.linalg.solve(self._root, list_weights @ self.u_by_list)
        return np.asarray(nnls(self._root.T, target, maxiter=100 * len(target))[0])

    def learn(self, list_weights: Floats) -> Floats:
        """Return weights of mean 1, as far from equal as the lists can be trusted."""
        count = list_weights.sum()
        trust = self._proven_trust(list_weights) * count / (count + PRIOR_LISTS)
        weights: Floats = 1 + trust * (self._normalised(list_weights) - 1)
        return weights

    def _normalised(self, list_weights: Floats) -> Floats:
        weights = self.solve(list_weights)
        return weights / weights.mean() if weights.any() else np.ones_like(weights)

    def _proven_trust(self, list_weights: Floats) -> float:
        """Choose the level by how well weights from some lists fit the others.

        Noise alone gives very unequal weights, so the gain must be well beyond what
        random lists would show.
        """
        used = np.flatnonzero(list_weights)
        gains, variances = np.zeros((2, len(TRUST_LEVELS)))
        for fold in (used[i::FOLDS] for i in range(min(FOLDS, len(used)))):
            others = list_weights.copy()
            others[fold] = 0
            mixes = 1 + np.outer(TRUST_LEVELS, self._normalised(others) - 1)
            # The objective at the best scale of w rises with uᵀw / √(wᵀQw).
            mixes /= np.linalg.norm(mixes @ self._root, axis=1, keepdims=True)
            changes = mixes - mixes[0]
            gains += changes @ (list_weights[fold] @ self.u_by_list[fold])
            # A random list's uᵀw is a mean over its pairs, and wᵀQw sums all pairs' squares.
            pair_variances = np.square(changes @ self._root).sum(axis=1) / self._pairs
            variances += pair_variances * np.sum(
                list_weights[fold] ** 2 / self._list_pairs[fold] * 2
            )
        proven = np.where(gains > DEVIATIONS * np.sqrt(variances), gains, 0)
        return float(TRUST_LEVELS[proven.argmax()])
