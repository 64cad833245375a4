"""All that is known of a library beyond its audio."""

from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..model.lists import Lists
from ..names import plain
from .tracks import Track


class Codes(NamedTuple):
    artist: Ints
    album: Ints
    genre: Ints
    """0 where it is missing."""
    year: Ints
    """0 where it is missing."""


class Tags(Codes):
    """A code for each row of the model. A missing artist or album gets one of its own."""

    @cached_property
    def counts(self) -> Codes:
        """How many rows have each code."""
        return Codes(*map(np.bincount, self))

    @classmethod
    def of(cls, tracks: Iterable[Track], rows: int) -> "Tags":
        by_row = {track.row: track for track in tracks}
        filled = [by_row.get(row) or Track(-1 - row, row, 0) for row in range(rows)]
        return cls(
            codes_of([track.artist_key() for track in filled]),
            codes_of([track.album_key() for track in filled]),
            codes_of(["", *(plain(track.genre) for track in filled)])[1:],
            np.array([track.year if 0 < track.year < 3000 else 0 for track in filled], np.int16),
        )

    def without(self, rows: Ints) -> "Tags":
        """The tags as they would be if these rows had none."""
        artist, album, genre, year = (codes.copy() for codes in self)
        for codes in (artist, album):
            codes[rows] = codes.max() + 1 + np.arange(len(rows))
        genre[rows] = year[rows] = 0
        return Tags(artist, album, genre, year)


class Taste(NamedTuple):
    tags: Tags
    lists: Lists
    artist_lists: Lists
    """The same lists, with artists as their members."""
    weights: Floats
    """Shao's weight for each feature, of mean 1."""
    points: Floats
    """Each track's features under those weights, drawn toward its artist's, at length 1."""
    blend: Floats
    """A weight for each of the blend's signals."""

    def without(self, hidden_lists: Ints) -> "Taste":
        return self._replace(
            lists=self.lists.without(hidden_lists),
            artist_lists=self.artist_lists.without(hidden_lists),
        )


def codes_of(labels: Sequence[Hashable]) -> Ints:
    seen: dict[Hashable, int] = {}
    return np.array([seen.setdefault(label, len(seen)) for label in labels], np.int32)
