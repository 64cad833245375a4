"""Fit non-negative signal weights under which hidden tracks are most likely."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from ..arrays import Floats


class Example(NamedTuple):
    hidden: Floats
    """The mean signals of the tracks that should have been suggested."""
    candidates: Floats
    """The signals of a sample of all tracks, shape (sample, signals)."""
    shares: Floats
    """The share of all tracks that each in the sample stands for."""
    weight: float


def fit_weights(examples: Sequence[Example], prior: Floats, leeway: Floats) -> tuple[Floats, float]:
    """Return the weights, and their log-likelihood over chance for a hidden track.

    `prior` and `leeway` are the mean and deviation of a Gaussian prior on them.
    """
    hidden = np.array([example.hidden for example in examples])
    importance = np.array([example.weight for example in examples])
    # Smaller samples are filled up with candidates that stand for no tracks.
    shares = np.zeros((len(examples), max(len(example.shares) for example in examples)))
    candidates = np.zeros((*shares.shape, len(prior)))
    for i, example in enumerate(examples):
        shares[i, : len(example.shares)] = example.shares
        candidates[i, : len(example.shares)] = example.candidates

    def gain(weights: Floats) -> tuple[float, Floats]:
        scores = candidates @ weights
        best = scores.max(axis=1)
        odds = np.exp(scores - best[:, None]) * shares
        total = odds.sum(axis=1)
        expected = np.einsum("ec,ecs->es", odds / total[:, None], candidates)
        likelihoods = hidden @ weights - best - np.log(total)
        return importance @ likelihoods, importance @ (hidden - expected)

    def loss(weights: Floats) -> tuple[float, Floats]:
        value, slope = gain(weights)
        strain = (weights - prior) / leeway
        return float(strain @ strain / 2 - value), strain / leeway - slope

    weights = minimize(loss, prior, jac=True, method="L-BFGS-B", bounds=[(0, None)] * len(prior)).x
    return weights, gain(weights)[0] / importance.sum()
