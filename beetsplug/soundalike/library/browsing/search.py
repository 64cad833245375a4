"""Answer beets queries from the catalogue, ignoring accents, with the best matches first."""

from collections.abc import Callable, Collection
from functools import lru_cache, reduce

import numpy as np
from beets.dbcore import query as queries
from beets.dbcore.sort import Sort
from beets.library import Item

from ...arrays import Ints
from ...errors import SoundalikeError
from .. import items
from ..database import Database, as_text
from .catalogue import TEXTS, Catalogue, best_first
from .column import Column

ALBUM_FIELDS = ("album", "albumartist", "artist")
ARTIST_FIELDS = ("artist",)
FIELD_WEIGHTS = {"title": 4, "artist": 4, "album": 3, "albumartist": 3}
FOLDED_FIELDS = {
    name for name, kind in Item._fields.items() if kind.query is queries.SubstringQuery
} - {"lyrics"}  # Too long to hold in memory.
SEPARATORS = set("-\N{EN DASH}\N{EM DASH}/|")


class Search:
    """Remembers what it reads, so it is made anew when the library changes."""

    def __init__(self, db: Database, catalogue: Catalogue) -> None:
        self._db, self.catalogue = db, catalogue
        self._column = lru_cache(8)(self._read_column)
        self._sorted = lru_cache(4)(self._read_order)
        self._term: Callable[[queries.Query], Ints] = lru_cache(64)(self._score_term)

    def scores(self, text: str, fields: Collection[str] = TEXTS) -> Ints:
        """Score each item, 0 for no match. Plain words are looked for in `fields`."""
        with items.explained_query(text):
            return self._score(items.parse(_parts(text))[0], fields)

    def tracks(self, text: str, scores: Ints) -> Ints:
        """The ids of the items that score, in the order that the query asks for, if any."""
        catalogue = self.catalogue
        if sort := items.parse(_parts(text))[1]:
            places = best_first(scores.clip(max=1), self._sorted(sort))
        else:
            places = best_first(scores, catalogue.order)
        ids: Ints = catalogue.ids[places]
        return ids

    def _score(self, query: queries.Query, fields: Collection[str]) -> Ints:
        if isinstance(query, queries.NotQuery):
            return np.asarray(self._score(query.subquery, TEXTS) == 0, np.int16)
        if not isinstance(query, queries.AndQuery | queries.OrQuery):
            return self._term(query)
        parts = query.subqueries
        is_word = isinstance(query, queries.OrQuery) and isinstance(parts[0], queries.FieldQuery)
        if is_word:
            return reduce(np.maximum, (self._term(q) for q in parts if q.field_names & {*fields}))
        each = np.array([self._score(part, fields) for part in parts])
        total: Ints = each.sum(axis=0, dtype=np.int16)
        return total * each.all(axis=0) if isinstance(query, queries.AndQuery) else total

    def _score_term(self, query: queries.Query) -> Ints:
        if isinstance(query, queries.TrueQuery):
            return np.ones(len(self.catalogue.ids), np.int16)
        if type(query) is queries.SubstringQuery and query.field_name in FOLDED_FIELDS:
            column = self.catalogue.texts.get(query.field_name) or self._column(query.field_name)
            return FIELD_WEIGHTS.get(query.field_name, 1) * column.closeness(query.pattern)
        scores = np.zeros(len(self.catalogue.ids), np.int16)
        scores[self.catalogue.places_of(items.matching_ids(self._db, query))] = 1
        return scores

    def _read_column(self, field: str) -> Column:
        values = dict(map(tuple, self._db.rows(f"SELECT id, {as_text(field)} FROM items")))
        return Column.of(values.get(item_id, "") for item_id in self.catalogue.ids.tolist())

    def _read_order(self, sort: Sort) -> Ints:
        if sort.is_slow() or sort.field_names - Item._fields.keys():
            raise SoundalikeError("the page can sort by beets' own fields only")
        ids = self._db.column(f"SELECT id FROM items ORDER BY {sort.order_clause()}, id")
        return self.catalogue.places_of(ids)


def _parts(text: str) -> list[str]:
    """Split a query, and let names such as "Re: Stacks" and "C++" be plain words."""
    parts = []
    for part in items.split_query(text):
        names_no_field = part[:-1].lstrip("-^").lower() not in {*Item.all_keys(), *Item._types}
        if part.endswith((":", "+", "-")) and ":" not in part[:-1] and names_no_field:
            part = part.rstrip(":+-")
        if not set(part) <= SEPARATORS:
            parts.append(part)
    return parts
