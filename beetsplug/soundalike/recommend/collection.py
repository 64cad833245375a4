"""What the methods draw on, whether it is stored in a library or held in memory."""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from ..arrays import Floats, Ints
from ..model import Model
from ..model.graph import SongGraph
from ..model.lists import Lists
from .combine import Rows
from .signals import DEFAULT_BLEND
from .taste import Tags, Taste


class Recordings(Protocol):
    """The larger descriptors, fetched only for the rows that need them."""

    def traits(self, rows: Rows) -> Floats:
        """How well each of `traits.WORDS` fits each track."""

    def signatures(self, rows: Rows) -> Floats:
        """Logan's signature of each track."""

    def summaries(self) -> Floats:
        """Every row's signature as one Gaussian."""

    def set_signature(self, rows: Rows) -> Floats:
        """One signature of all these tracks together."""


class Collection(Protocol):
    @property
    def model(self) -> Model: ...
    @property
    def recordings(self) -> Recordings | None: ...
    @property
    def has_lists(self) -> bool: ...
    @property
    def has_history(self) -> bool: ...
    @property
    def own_lists(self) -> int:
        """How many of the taste's lists are the listener's own. The borrowed ones follow."""

    @property
    def taste(self) -> Taste: ...
    @property
    def graph(self) -> SongGraph:
        """Tracks that are newer than it, the last rows of the model, are not in it."""


@dataclass(frozen=True)
class MemoryCollection:
    """Learns when first asked, and stores nothing."""

    model: Model
    tags: Tags
    lists: Lists
    recordings: Recordings | None = None
    has_history: bool = False

    @property
    def has_lists(self) -> bool:
        return bool(len(self.lists.weights))

    @property
    def own_lists(self) -> int:
        return len(self.lists.weights)

    @cached_property
    def taste(self) -> Taste:
        return taste_from(self.model, self.tags, self.lists)

    @cached_property
    def graph(self) -> SongGraph:
        return SongGraph.of(weighted_features(self.model, self.taste.weights))


def taste_from(model: Model, tags: Tags, lists: Lists) -> Taste:
    """With no lists, it is the tags under the default weights."""
    if len(lists.weights):
        from .learning import learn  # Loads SciPy.

        return learn(model, tags, lists)
    equal, nowhere = np.ones(len(model["feature_mean"])), np.zeros((len(tags.artist), 0), "f4")
    return Taste(tags, lists, lists, equal, np.zeros((0, 0)), nowhere, DEFAULT_BLEND)


def own_members(collection: Collection) -> Ints:
    """The rows that are in any of the listener's own lists."""
    lists = collection.taste.lists
    return np.unique(lists.members[lists.owners < collection.own_lists])


def weighted_features(model: Model, weights: Floats) -> Floats:
    return model["features"] * np.sqrt(weights, dtype=np.float32)
