"""The array types that the packages pass to each other, and labels and ids as arrays."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]


def codes_of(labels: Iterable[Hashable]) -> Ints:
    """Number the labels from 0, in the order in which they first appear."""
    seen: dict[Hashable, int] = {}
    return np.array([seen.setdefault(label, len(seen)) for label in labels], np.int32)


def renumbered(codes: Ints) -> Ints:
    """The same as `codes_of` for an array, and far quicker."""
    _, firsts, inverse = np.unique(codes, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(firsts)).astype(np.int32)[inverse]


def places_in(ids: Ints, wanted: Sequence[int] | Ints) -> Ints:
    """Return the place of each wanted id among `ids`, or -1 where it has none."""
    wanted = np.asarray(wanted, int)
    places = np.full(max(ids.max(initial=0), wanted.max(initial=0)) + 1, -1, np.int32)
    places[ids] = np.arange(len(ids), dtype=np.int32)
    found: Ints = places[wanted]
    return found
