"""Each point's nearest others: exactly among few points, and from nearby cells among many."""

from math import isqrt

import numpy as np

from ..arrays import Floats, Ints
from . import kmeans

EXACT_SEARCH_TRACKS = 20_000
SEARCHED_CELLS = 20
FITTED_TRACKS = 20_000
BLOCK_VALUES = 4_000_000  # Bounds the memory that a comparison takes.
GROUPS_A_NEIGHBOUR = 16


def nearest_points(points: Floats, count: int, cells: int = SEARCHED_CELLS) -> tuple[Ints, Floats]:
    """Return each point's `count` nearest others and how far they are, the nearest first."""
    # Far from the origin, rounding would swamp the distances.
    points = (points - points.mean(axis=0)).astype(np.float32, copy=False)
    if len(points) <= EXACT_SEARCH_TRACKS:
        keys = _exactly(points, points, count + 1)
    else:
        keys = _in_cells(points, count + 1, cells)
    # Among equal points a track need not find itself. Then it is the farthest that goes.
    keys[_rows(keys) == np.arange(len(points))[:, None]] = NOBODY
    keys.sort()
    return _rows(keys[:, :count]), np.sqrt(_squares(keys[:, :count]))


def _keys(squares: Floats, rows: Ints) -> Ints:
    """One integer for a neighbour, which sorts by distance and then by row.

    The bits of floats that are not negative sort as the floats do. Sorting keys is several
    times quicker than sorting one array by another.
    """
    return squares.clip(0).view(np.int32).astype(np.int64) << 32 | rows


def _squares(keys: Ints) -> Floats:
    return (keys >> 32).astype(np.int32).view(np.float32)


def _rows(keys: Ints) -> Ints:
    return keys.astype(np.int32)


NOBODY = _keys(np.array([np.inf], np.float32), np.array([0]))[0]


def _exactly(ours: Floats, theirs: Floats, count: int) -> Ints:
    """The keys of the `count` of `theirs` that are nearest to each of `ours`, the farthest last."""
    search = _Search(ours, theirs, count)
    search.compare(np.arange(len(ours)), np.arange(len(theirs)))
    return search.keys


def _in_cells(points: Floats, count: int, cells: int) -> Ints:
    """Compare each point only with the members of the k-means cells that are nearest to it."""
    fitted = np.linspace(0, len(points) - 1, min(len(points), FITTED_TRACKS)).astype(int)
    centres, _ = kmeans.cluster(points[fitted], isqrt(len(points)))
    nearby = _rows(np.sort(_exactly(points, centres, min(cells, len(centres)))))
    members = _rows_by_cell(nearby[:, :1], len(centres))
    visitors = _rows_by_cell(nearby[:, 1:], len(centres))

    search = _Search(points, points, count)
    # A point's own cell goes first, as little in the others is then near enough to need sorting.
    for rows, cell in zip(members + visitors, members + members, strict=True):
        if len(cell):
            search.compare(rows, cell)
    too_few = search.keys[:, -1] == NOBODY
    if too_few.any():
        search.keys[too_few] = _exactly(points[too_few], points, count)
    return search.keys


def _rows_by_cell(cells: Ints, count: int) -> list[Ints]:
    """For each cell, the rows of `cells` that name it."""
    rows = np.argsort(cells, axis=None, kind="stable") // cells.shape[1]
    return np.split(rows, np.cumsum(np.bincount(cells.ravel(), minlength=count))[:-1])


class _Search:
    """The nearest of `theirs` that each of `ours` has met so far, the farthest of them last."""

    def __init__(self, ours: Floats, theirs: Floats, count: int) -> None:
        # The two more columns make |a|² - 2ab + |b|² a single product.
        self.ours = np.column_stack([ours, np.vecdot(ours, ours), np.ones_like(ours[:, 0])])
        self.theirs, self.count = theirs, count
        self.keys = np.full((len(ours), count), NOBODY)

    def compare(self, rows: Ints, others: Ints) -> None:
        theirs = self.theirs[others]
        right = np.column_stack(
            [-2 * theirs, np.ones_like(theirs[:, 0]), np.vecdot(theirs, theirs)]
        )
        step = max(BLOCK_VALUES // max(right.shape), 1)
        for start in range(0, len(rows), step):
            block = rows[start : start + step]
            squares = self.ours[block] @ right.T
            limits = _squares(self.keys[block, -1])
            if np.isinf(limits).any():
                limits = np.minimum(limits, _limits(squares, self.count))
            near = np.flatnonzero(squares <= limits[:, None])
            places, columns = np.divmod(near, len(others))
            self._keep(block, places, _keys(squares.ravel()[near], others[columns]))

    def _keep(self, block: Ints, places: Ints, keys: Ints) -> None:
        """Offer each key to the row at its place in `block`."""
        sizes = np.bincount(places)
        rows, sizes = block[np.flatnonzero(sizes)], sizes[sizes > 0]
        most = sizes.max(initial=0)
        both = np.full((len(rows), self.count + most), NOBODY)
        both[:, : self.count] = self.keys[rows]
        both[:, self.count :][np.arange(most) < sizes[:, None]] = keys
        both.partition(self.count - 1)
        self.keys[rows] = both[:, : self.count]


def _limits(squares: Floats, count: int) -> Floats:
    """For each row, a value that at least `count` are within, and seldom many more."""
    rows, width = squares.shape
    if width < count:
        return np.full(rows, np.inf, np.float32)
    # The least of each group of columns is far quicker to find than the least few of them all.
    groups = min(GROUPS_A_NEIGHBOUR * count, width)
    least = squares[:, : width - width % groups].reshape(rows, -1, groups).min(axis=1)
    least.partition(count - 1)
    limits: Floats = least[:, count - 1]
    return limits
