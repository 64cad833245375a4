"""A path in, descriptors out. Only `decode`, `analyse` and `comparison` load a decoder."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..arrays import Floats

# Raise this whenever other samples of the same audio would be heard.
EXCERPTS_VERSION = 2


@dataclass(frozen=True, eq=False)
class Descriptor:
    """One kind of values that is measured for each track, and stored under its name."""

    name: str
    version: int
    """Raise this whenever the same excerpts would get other values."""
    describe: Callable[..., Floats]
    """Takes a `Spectrum`, and then the weights if it has any."""
    columns: Mapping[str, str]
    """Each column's name, and the aspect of sound that it tells of, in a listener's words."""
    rows: tuple[int, ...] = ()
    """The shape before the columns, if a track has more than one row of them."""
    dtype: str = "<f2"
    needed: bool = False
    """Whether the model is made from it, so that no track can be suggested without it."""
    has_weights: bool = False
    """Whether it needs a file of weights, and so is measured only where that is at hand."""

    @property
    def shape(self) -> tuple[int, ...]:
        return *self.rows, len(self.columns)

    @cached_property
    def aspects(self) -> dict[str, list[int]]:
        """The columns of each aspect."""
        places: dict[str, list[int]] = {}
        for place, aspect in enumerate(self.columns.values()):
            places.setdefault(aspect, []).append(place)
        return places

    def by_aspect(self, values: Floats) -> dict[str, float]:
        """Sum a value for each column by aspect, the greatest first."""
        totals = {name: float(values[places].sum()) for name, places in self.aspects.items()}
        return dict(sorted(totals.items(), key=lambda total: -total[1]))

    def encode(self, values: Floats) -> bytes:
        return values.astype(self.dtype).tobytes()

    def decode(self, data: bytes) -> Floats:
        """Take the bytes of any number of tracks, and return shape (tracks, *shape)."""
        return np.frombuffer(data, self.dtype).reshape(-1, *self.shape)


class Analysis(NamedTuple):
    seconds: float
    fingerprint: bytes
    descriptors: dict[str, Floats]
    """By name. Those that were stored already are left out."""


class Stored(NamedTuple):
    """What a worker is given: mostly what it need not do again. Keys are joined together."""

    keys: bytes = b""
    lacking: tuple[tuple[str, bytes], ...] = ()
    """Each descriptor's name, and those of the keys that do not have it yet."""
    traces: bytes = b""
    """An array of `traces.TRACE`."""
    weights: tuple[tuple[str, bytes], ...] = ()
    """By the name of their descriptor."""


class Heard(NamedTuple):
    """What a file was found to hold."""

    key: bytes
    analysis: Analysis | None = None
    """Made only where something was not stored yet."""
    old_key: bytes | None = None
    """Of its analysis, if that is stored under a key of release 0.1.0."""
