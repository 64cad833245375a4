"""Logan's experiment (section 3.1): find the track that an album is missing."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ..collection import Collection
from ..methods import Query
from . import Scorer

SMALLEST_ALBUM = 4
TOPS = (1, 5, 10, 20)


class Ranks(NamedTuple):
    """The place of the right track among the hidden ones, from 1, shape (draws, albums)."""

    strict: Ints
    relaxed: Ints
    """Any hidden track by one of the album's artists is right too."""


def complete_albums(
    collection_without: Callable[[Ints], Collection],
    scorers: Mapping[str, Scorer],
    albums: Sequence[list[int]],
    artists: Ints,
    *,
    draws: Iterable[int],
) -> dict[str, Ranks]:
    """Hide a track of each album, and rank only the hidden tracks for each.

    `collection_without` must learn nothing from the hidden tracks, nor know their tags.
    """
    places: dict[str, list[tuple[np.intp, np.intp]]] = {name: [] for name in scorers}
    for rng in map(np.random.default_rng, draws):
        hidden = np.array([rng.choice(album) for album in albums])
        collection = collection_without(hidden)
        for album, missing in zip(albums, hidden, strict=True):
            query = Query([row for row in album if row != missing], candidates=hidden)
            by_its_artists = np.isin(artists[hidden], artists[album])
            tie_breaks = rng.random(len(hidden))
            for name, scorer in scorers.items():
                order = np.lexsort((tie_breaks, -scorer(collection, query)[hidden]))
                places[name].append(
                    ((hidden[order] == missing).argmax(), by_its_artists[order].argmax())
                )
    return {
        name: Ranks(*1 + np.transpose(p).reshape(2, -1, len(albums))) for name, p in places.items()
    }


def hits(ranks: Ints, top: int) -> Floats:
    """How often each album had its track in the `top`."""
    shares: Floats = (ranks <= top).mean(axis=0)
    return shares
