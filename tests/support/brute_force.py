"""The papers' equations, solved slowly and plainly."""

from itertools import permutations

import numpy as np
import scipy.linalg
import scipy.stats
from scipy.optimize import linprog, nnls
from scipy.spatial.distance import cdist

from beetsplug.soundalike.model import graph


def brute_force_weights(features, members):
    """Equation 1 as least squares, with a row for each pair of tracks."""
    pairs = list(permutations(range(len(features)), 2))
    products = [features[i] * features[j] for i, j in pairs]
    shared = [sum((i in m and j in m) / (len(m) * (len(m) - 1)) for m in members) for i, j in pairs]
    return nnls(np.array(products), np.array(shared))[0]


def brute_force_adjacency(points, neighbours):
    distances = cdist(points, points) + np.diag(np.full(len(points), np.inf))
    reach = np.sort(distances)[:, neighbours - 1]
    joined = (distances <= reach[:, None]) | (distances <= reach)
    weights = np.exp(-(distances**2) / np.outer(reach, reach)).clip(graph.WEAKEST_EDGE)
    return weights * joined, np.where(joined, distances, np.inf)


def brute_force_green(adjacency, terms):
    """Equations 3 and 4."""
    degrees = np.diag(adjacency.sum(axis=1))
    zetas, vectors = scipy.linalg.eigh(degrees - adjacency, degrees)
    kept = np.flatnonzero(zetas > 1e-9)[:terms]
    return vectors[:, kept] / zetas[kept] @ vectors[:, kept].T


def divergence(p, q):
    (mean_p, var_p), (mean_q, var_q) = np.split(p[1:], 2), np.split(q[1:], 2)
    return np.sum(np.log(var_q / var_p) + (var_p + (mean_p - mean_q) ** 2) / var_q - 1) / 2


def brute_force_emd(ours, theirs):
    """The transport problem as a linear programme."""
    costs = [divergence(p, q) + divergence(q, p) for p in ours for q in theirs]
    leaving = np.kron(np.eye(len(ours)), np.ones(len(theirs)))
    arriving = np.kron(np.ones(len(ours)), np.eye(len(theirs)))
    weights = np.append(ours[:, 0], theirs[:, 0])
    return linprog(costs, A_eq=np.vstack([leaving, arriving]), b_eq=weights).fun
