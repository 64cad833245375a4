"""List tracks, albums and artists for the page."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arrays import Ints
from ..store import files, tracks
from ..store.database import Database
from ..track import Track
from .catalogue import TEXTS, Catalogue
from .search import Search
from .tracklists import spread

ALBUM_FIELDS = ("album", "albumartist", "artist")


class Album(NamedTuple):
    id: int
    title: str
    artist: str
    year: int
    tracks: int
    cover: int
    """The track whose cover stands for it."""


class Artist(NamedTuple):
    name: str
    tracks: int
    cover: int


class Browser:
    """Each list takes a query, an album's id and an artist, and returns its total and a part."""

    def __init__(self, db: Database, catalogue: Catalogue) -> None:
        self._db, self._catalogue, self._search = db, catalogue, Search(db, catalogue)

    def ids(self, query: str, album: int | None = None, artist: str | None = None) -> list[int]:
        return list(self._catalogue.ids[self._scores(TEXTS, query, album, artist) > 0].tolist())

    def analysed_sample(self, ids: list[int]) -> list[int]:
        """Looking at an album is no reason to analyse it."""
        return list(files.analysis_ids(self._db, spread(ids)))

    def tracks(
        self, query: str, album: int | None, artist: str | None, part: slice
    ) -> tuple[int, list[Track]]:
        ids = self._search.ranked(query, self._scores(TEXTS, query, album, artist))
        found = tracks.by_id(self._db, ids[part])
        return len(ids), [found[i] for i in ids[part] if i in found]

    def albums(
        self, query: str, album: int | None, artist: str | None, part: slice
    ) -> tuple[int, list[Album]]:
        ranked = self._catalogue.by_album.ranked(self._scores(ALBUM_FIELDS, query, album, artist))
        return len(ranked), self._albums(ranked[part])

    def albums_of(self, item_ids: Sequence[int], part: slice) -> tuple[int, list[Album]]:
        ranked = self._catalogue.by_album.holding(self._catalogue.places_of(item_ids))
        return len(ranked), self._albums(ranked[part])

    def artists(
        self, query: str, album: int | None, artist: str | None, part: slice
    ) -> tuple[int, list[Artist]]:
        catalogue = self._catalogue
        if artist is not None:
            is_there = self._scores(["artist"], query, album, artist).any()
            return self.artists_named([artist] if is_there else [], part)
        places = catalogue.credit_places
        scores = self._search.credit_scores(query) * self._within(album, None)[places]
        ranked = catalogue.by_artist.ranked(scores)
        return len(ranked), [
            Artist(catalogue.credits.at(first), size, int(catalogue.ids[places[first]]))
            for first, size in catalogue.by_artist.each(ranked[part])
        ]

    def artists_named(self, names: Sequence[str], part: slice) -> tuple[int, list[Artist]]:
        catalogue, found = self._catalogue, []
        for name, items in map(catalogue.artist_named, names[part]):
            if len(ids := catalogue.ids[catalogue.order[items[catalogue.order]]]):
                found.append(Artist(name, len(ids), int(ids[0])))
        return len(names), found

    def _albums(self, groups: Ints) -> list[Album]:
        catalogue = self._catalogue
        return [
            Album(
                id=int(catalogue.album_ids[first]),
                title=catalogue.texts["album"].at(first),
                artist=catalogue.album_artists.at(first),
                year=int(catalogue.years[first]),
                tracks=size,
                cover=int(catalogue.ids[first]),
            )
            for first, size in catalogue.by_album.each(groups)
        ]

    def _scores(
        self, fields: Collection[str], query: str, album: int | None, artist: str | None
    ) -> Ints:
        return self._search.scores(query, fields) * self._within(album, artist)

    def _within(self, album: int | None, artist: str | None) -> NDArray[np.bool_]:
        items = np.ones(len(self._catalogue.ids), bool)
        if album is not None:
            items &= self._catalogue.album_ids == album
        if artist is not None:
            items &= self._catalogue.artist_named(artist)[1]
        return items
