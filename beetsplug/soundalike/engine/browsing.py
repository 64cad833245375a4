"""Search and list tracks, albums and artists for the page, whatever their accents.

Only text is compared here. `store.queries` answers every other term, as it does for a command.
"""

from collections.abc import Callable, Collection, Sequence
from functools import lru_cache, partial, reduce
from typing import NamedTuple

import numpy as np
from beets.dbcore.query import (
    AndQuery,
    FieldQuery,
    NotQuery,
    OrQuery,
    Query,
    SubstringQuery,
    TrueQuery,
)
from beets.dbcore.sort import Sort
from beets.library import Item
from numpy.typing import NDArray

from ..arrays import Ints
from ..store import queries, tracks
from ..store.database import Database
from ..track import Track
from .catalogue import TEXTS, Catalogue, Column, best_first

FIELD_WEIGHTS = {"title": 4, "artist": 4, "album": 3, "albumartist": 3}
FOLDED_FIELDS = {name for name, kind in Item._fields.items() if kind.query is SubstringQuery} - {
    "lyrics"
}  # Too long to hold in memory.
SEPARATORS = set("-\N{EN DASH}\N{EM DASH}/|")

ALBUM_FIELDS = ("album", "albumartist", "artist")


class Search:
    """Remembers what it reads, so it is made anew when the library changes."""

    def __init__(self, db: Database, catalogue: Catalogue) -> None:
        self._db, self.catalogue = db, catalogue
        self._column = lru_cache(8)(self._read_column)
        self._query = lru_cache(64)(self._read_query)
        self._sorted = lru_cache(4)(self._read_order)
        self._term: Callable[[Query], Ints] = lru_cache(64)(self._score_term)

    def scores(self, text: str, fields: Collection[str] = TEXTS) -> Ints:
        """Score each item, 0 for no match. Plain words are looked for in `fields`."""
        return self._score(self._query(text)[0], partial(self._word, fields))

    def credit_scores(self, text: str) -> Ints:
        """Score each of the catalogue's credits. Plain words are looked for in its own name."""
        places = self.catalogue.credit_places

        def word(query: OrQuery) -> Ints:
            if type(term := query.subqueries[0]) is SubstringQuery:
                return self.catalogue.credits.closeness(term.pattern)
            return self._word(["artist"], query)[places]

        return self._score(self._query(text)[0], word, places)

    def ranked(self, text: str, scores: Ints) -> Ints:
        """The ids of the items that score, in the order that the query asks for, if any."""
        catalogue = self.catalogue
        if sort := self._query(text)[1]:
            places = best_first(scores.clip(max=1), self._sorted(sort))
        else:
            places = best_first(scores, catalogue.order)
        ids: Ints = catalogue.ids[places]
        return ids

    def _read_query(self, text: str) -> tuple[Query, Sort]:
        def first_match(parts: Sequence[str]) -> list[int]:
            scores = self._score(queries.parse(parts)[0], self._any_word)
            return [int(scores.argmax())] if scores.any() else []

        return queries.parse(queries.first_reading(self._db, _parts(text), first_match)[0])

    def _any_word(self, query: OrQuery) -> Ints:
        return self._word(TEXTS, query)

    def _word(self, fields: Collection[str], query: OrQuery) -> Ints:
        terms = (term for term in query.subqueries if term.field_names & {*fields})
        return reduce(np.maximum, map(self._term, terms))

    def _score(
        self,
        query: Query,
        word: Callable[[OrQuery], Ints],
        places: Ints | slice = slice(None),
    ) -> Ints:
        """Score the items at `places`. `word` does so for a plain word."""
        if isinstance(query, NotQuery):
            return np.asarray(self._score(query.subquery, self._any_word)[places] == 0, np.int16)
        if not isinstance(query, AndQuery | OrQuery):
            return self._term(query)[places]
        parts = query.subqueries
        if isinstance(query, OrQuery) and isinstance(parts[0], FieldQuery):
            return word(query)
        each = np.array([self._score(part, word, places) for part in parts])
        total: Ints = each.sum(axis=0, dtype=np.int16)
        return total * each.all(axis=0) if isinstance(query, AndQuery) else total

    def _score_term(self, query: Query) -> Ints:
        if isinstance(query, TrueQuery):
            return np.ones(len(self.catalogue.ids), np.int16)
        if type(query) is SubstringQuery and query.field_name in FOLDED_FIELDS:
            column = self.catalogue.texts.get(query.field_name) or self._column(query.field_name)
            return FIELD_WEIGHTS.get(query.field_name, 1) * column.closeness(query.pattern)
        scores = np.zeros(len(self.catalogue.ids), np.int16)
        scores[self.catalogue.places_of(queries.matching_ids(self._db, query))] = 1
        return scores

    def _read_column(self, field: str) -> Column:
        values = tracks.texts(self._db, field)
        return Column.of(values.get(item_id, "") for item_id in self.catalogue.ids.tolist())

    def _read_order(self, sort: Sort) -> Ints:
        return self.catalogue.places_of(queries.ids_in_order(self._db, sort))


def _parts(text: str) -> list[str]:
    """Split a query, and let names such as "Re: Stacks" and "C++" be plain words."""
    parts = []
    for part in queries.split_query(text):
        names_no_field = part[:-1].lstrip("-^").lower() not in {*Item.all_keys(), *Item._types}
        if part.endswith((":", "+", "-")) and ":" not in part[:-1] and names_no_field:
            part = part.rstrip(":+-")
        if not set(part) <= SEPARATORS:
            parts.append(part)
    return parts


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
