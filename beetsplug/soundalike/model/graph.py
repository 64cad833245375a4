"""Shao's song graph (section IV) and its truncated Green's function."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from .neighbours import nearest_points

if TYPE_CHECKING:
    from scipy.sparse import csr_array

NEIGHBOURS = 20
MODES = 128
DENSE_SOLVER_TRACKS = 1000
WEAKEST_EDGE = 1e-3


class SongGraph(NamedTuple):
    neighbours: Ints
    """Each track's nearest, shape (tracks, neighbours). Edges count both ways."""
    lengths: Floats
    modes: Floats
    """The columns v / √ζ of equation 4, so that G = modes @ modes.T."""

    @classmethod
    def of(cls, points: Floats, *, neighbours: int = NEIGHBOURS, modes: int = MODES) -> "SongGraph":
        from scipy.sparse.csgraph import connected_components

        nearest, lengths = nearest_points(points, min(neighbours, len(points) - 1))
        # Gaussian weights, each as wide as the neighbourhoods at its two ends.
        reach = lengths.max(axis=1, initial=1e-3)
        weights = np.exp(-(lengths**2) / (reach[:, None] * reach[nearest])).clip(WEAKEST_EDGE)
        adjacency = _symmetric(nearest, weights)
        _, components = connected_components(adjacency, directed=False)
        return cls(nearest, lengths, green_modes(adjacency, components, modes))

    def path_lengths(self, seeds: Sequence[int]) -> Floats:
        """The shortest path from any seed to each track, or inf where there is none."""
        from scipy.sparse.csgraph import dijkstra

        # A sparse matrix would lose an edge of length 0.
        edges = _symmetric(self.neighbours, self.lengths.clip(1e-6))
        return np.asarray(dijkstra(edges, indices=list(seeds), min_only=True))


def green_modes(adjacency: "csr_array", components: Ints, count: int) -> Floats:
    """Solve Lv = ζDv (equation 3) for the `count` least ζ that are not 0.

    Each connected component has a zero mode of its own, so each is solved apart.
    """
    from scipy.sparse import diags_array
    from scipy.sparse.linalg import eigsh

    scale = 1 / np.sqrt(np.asarray(adjacency.sum(axis=1)).clip(1e-12))
    # This has the eigenvalues 1 - ζ, and the eigenvectors √D v.
    normalised = (diags_array(scale) @ adjacency @ diags_array(scale)).tocsr()
    found: list[tuple[float, Any, Floats]] = []
    ends = np.cumsum(np.bincount(components))[:-1]
    for rows in np.split(np.argsort(components, kind="stable"), ends):
        part = normalised[rows][:, rows]
        if len(rows) <= max(DENSE_SOLVER_TRACKS, 2 * count + 2):
            values, vectors = np.linalg.eigh(part.toarray())
        else:
            start = np.random.default_rng(0).random(len(rows))
            values, vectors = eigsh(
                part.astype(np.float32), count + 1, which="LA", v0=start, tol=1e-5
            )
        for i in np.argsort(-values)[1 : count + 1]:
            found.append((max(1 - float(values[i]), 1e-7), rows, vectors[:, i]))
    found = sorted(found, key=lambda mode: mode[0])[:count]
    modes = np.zeros((len(components), len(found)), np.float32)
    for column, (zeta, rows, vector) in enumerate(found):
        modes[rows, column] = scale[rows] * vector / np.sqrt(zeta)
    return modes


def _symmetric(neighbours: Ints, values: Floats) -> "csr_array":
    from scipy.sparse import csr_array

    count, width = neighbours.shape
    sources = np.repeat(np.arange(count, dtype=np.int32), width)
    edges = csr_array(
        (values.ravel().astype(np.float64), (sources, neighbours.ravel())), (count, count)
    )
    return edges.maximum(edges.T).tocsr()
