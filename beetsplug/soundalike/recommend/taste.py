"""All that is known of a library beyond its audio."""

from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints, codes_of, renumbered
from ..model import Model
from ..model.lists import Lists
from ..model.space import unit
from ..names.genres import genre_keys
from ..track import Track

ARTIST_PULL = 1.5
NOISE = 0.5
MOST_GENRES = 4


class Codes(NamedTuple):
    artist: Ints
    album: Ints
    genres: Ints
    """Shape (rows, at most `MOST_GENRES`), with 0 where one is missing."""
    year: Ints
    """0 where it is missing."""


class Tags(Codes):
    """A code for each row of the model. A missing main artist or album gets one of its own."""

    @cached_property
    def counts(self) -> Codes:
        """How many rows have each code."""
        return Codes(*(np.bincount(codes.ravel()) for codes in self))

    @property
    def genre(self) -> Ints:
        """The first."""
        return self.genres[:, 0]

    @classmethod
    def of(cls, tracks: Iterable[Track], rows: int) -> "Tags":
        tracks, group_of = list(tracks), np.full(rows, -1)
        group_of[[track.row for track in tracks]] = np.arange(len(tracks))
        return cls.of_groups(tracks, group_of)

    @classmethod
    def of_groups(cls, tracks: Sequence[Track], group_of: Ints) -> "Tags":
        """Each row has the tags of one of `tracks`, or with -1 none."""
        tracks = [*tracks, Track(id=0)]

        def by_row(labels: list[Hashable]) -> Ints:
            """A label is an item's id where the tag is missing."""
            missing = np.array([isinstance(label, int) for label in labels])[group_of]
            return renumbered(
                np.where(missing, ~np.arange(len(missing)), codes_of(labels)[group_of])
            )

        named = [genre_keys(track.genres)[:MOST_GENRES] for track in tracks]
        width = max(1, *map(len, named))
        padded = (key for keys in named for key in (*keys, *[""] * (width - len(keys))))
        genres = codes_of(["", *padded])[1:].reshape(-1, width)
        years = [track.first_year if 0 < track.first_year < 3000 else 0 for track in tracks]
        return cls(
            by_row([track.main_artist_key() or track.id for track in tracks]),
            by_row([track.album_key() for track in tracks]),
            renumbered(np.insert(genres[group_of], 0, 0))[1:].reshape(-1, width),
            np.array(years, np.int16)[group_of],
        )

    def without(self, rows: Ints) -> "Tags":
        """The tags as they would be if these rows had none."""
        artist, album, genres, year = (codes.copy() for codes in self)
        for codes in (artist, album):
            codes[rows] = codes.max() + 1 + np.arange(len(rows))
        genres[rows] = year[rows] = 0
        return Tags(artist, album, genres, year)


class Taste(NamedTuple):
    tags: Tags
    lists: Lists
    artist_lists: Lists
    """The same lists, with artists as their members."""
    weights: Floats
    """Shao's weight for each feature, of mean 1."""
    axes: Floats
    """The directions in the audio that tell the lists apart."""
    points: Floats
    """Each track's place along those axes, drawn toward its artist's, at a length under 1."""
    blend: Floats
    """A weight for each of the blend's signals."""

    def without(self, hidden_lists: Ints) -> "Taste":
        return self._replace(
            lists=self.lists.without(hidden_lists),
            artist_lists=self.artist_lists.without(hidden_lists),
        )


def taste_of(
    model: Model, tags: Tags, lists: Lists, *, weights: Floats, axes: Floats, blend: Floats
) -> Taste:
    points = points_of(model, tags, lists, axes)
    return Taste(tags, lists, lists.recoded(tags.artist), weights, axes, points, blend)


def points_of(model: Model, tags: Tags, lists: Lists, axes: Floats) -> Floats:
    """The rows of `axes` are for the sound space, and then for Shao's features."""
    width = model["sound"].shape[1]
    predictions = model["sound"] @ axes[:width] + model["features"] @ axes[width:]
    # The direction of a faint prediction is mostly noise, so its point stays short. A regression
    # is the noisier, the more inputs it has for each track that it learned from.
    squares = np.vecdot(predictions, predictions)
    noise = NOISE * len(axes) / max(lists.count_listed(), 1) * squares.mean()
    lengths = np.sqrt(squares / (squares + noise + 1e-12))
    points: Floats = unit(toward_artists(predictions, tags.artist)) * lengths[:, None]
    return points


def toward_artists(features: Floats, artists: Ints) -> Floats:
    """Add some of what an artist's other tracks are like, which one track shows poorly."""
    sums = np.column_stack([np.bincount(artists, column) for column in features.T])
    pull = (ARTIST_PULL / (np.bincount(artists) + 1))[artists, None].astype(np.float32)
    pulled: Floats = features + pull * (sums.astype(np.float32)[artists] - features)
    return pulled
