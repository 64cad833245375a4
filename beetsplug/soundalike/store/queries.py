"""Answer beets queries with ids, and without building an `Item` for each track."""

import json
import re
import shlex
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from beets.dbcore.db import DBCustomFunctionError
from beets.dbcore.query import AndQuery, FieldQuery, NotQuery, OrQuery, Query, TrueQuery
from beets.dbcore.sort import FieldSort, Sort
from beets.library import Album, Item, parse_query_parts

from ..errors import SoundalikeError, using_library
from . import fields
from .database import Database

# A term that beets takes to name a field, and that is neither negated nor a pattern.
FIELD_TERM = re.compile(r"([^-^:=\s][^:\s]*)(?<!\\):(?!:)")
# A flexible attribute of the item, and of its album. Each takes the attribute's name.
ATTRIBUTE = """(SELECT value FROM item_attributes WHERE key = ? AND entity_id = items.id),
    (SELECT value FROM album_attributes WHERE key = ? AND entity_id = album_id)"""


def split_query(text: str) -> list[str]:
    words = shlex.shlex(text, posix=True)
    words.whitespace_split = True
    words.commenters = words.escape = ""  # Regular expressions need their backslashes.
    try:
        return list(words)
    except ValueError:  # A lone apostrophe, as in "title:Don't".
        return text.split()


def find(db: Database, parts: Sequence[str]) -> list[int]:
    return first_reading(db, parts, lambda reading: matching_ids(db, parse(reading)[0]))[1]


def find_as_listed(db: Database, parts: Sequence[str]) -> list[int]:
    """In the order of `beet ls`."""
    return first_reading(db, parts, lambda words: [item["id"] for item in db.lib.items(words)])[1]


def find_albums(db: Database, parts: Sequence[str]) -> list[int]:
    return first_reading(db, parts, lambda words: [one["id"] for one in db.lib.albums(words)])[1]


def first_reading(
    db: Database, parts: Sequence[str], answer: Callable[[Sequence[str]], list[int]]
) -> tuple[Sequence[str], list[int]]:
    """Answer a query as beets reads it or, if that finds nothing, with colons taken as text.

    Return the reading that was used, and the ids that it found.
    """
    invalid = None
    with explained_query(shlex.join(parts)), using_library():
        for reading in _readings(db, parts):
            try:
                if ids := answer(reading):
                    return reading, ids
            except ValueError as error:  # A title such as "Year:Zero" is no valid query.
                invalid = invalid or error
        if invalid:
            raise invalid
    return parts, []


def _readings(db: Database, parts: Sequence[str]) -> Iterator[Sequence[str]]:
    """Colons become text in terms that name no field here, such as "4:4", and then in all."""
    yield parts
    named = {part: term[1].lower() for part in parts if (term := FIELD_TERM.match(part))}
    unknown = {part for part, field in named.items() if not is_in_use(db, field)}
    for literal in filter(None, dict.fromkeys(map(frozenset, (unknown, named)))):
        yield [part.replace(":", "\\:") if part in literal else part for part in parts]


def excluded_by(db: Database, text: str) -> list[int]:
    """`text` is one query of the `exclude` setting."""
    with explained_query(f"in soundalike.exclude, {text}"):
        query, _ = parse(split_query(text))
        if "similar" in query.field_names:
            raise ValueError("it cannot use similar:")
        return matching_ids(db, query)


def parse(parts: Sequence[str]) -> tuple[Query, Sort]:
    return parse_query_parts(parts, Item)


@contextmanager
def explained_query(text: str) -> Generator[None]:
    try:
        yield
    except (ValueError, OverflowError, DBCustomFunctionError) as error:
        raise SoundalikeError(f"invalid query {text}: {error}") from error


def matching_ids(db: Database, query: Query) -> list[int]:
    measured = fields.as_measured(query)
    where, values = measured.clause_in(db.lib) if measured else query.clause()
    if where:
        join = Item.relation_join if query.field_names & Item.other_db_fields else ""
        return sorted(db.integers(f"SELECT items.id FROM items {join} WHERE {where}", *values))
    if isinstance(query, AndQuery | OrQuery):
        each = [set(matching_ids(db, part)) for part in query.subqueries]
        return sorted(set.intersection(*each) if isinstance(query, AndQuery) else set.union(*each))
    if isinstance(query, NotQuery):
        return sorted({*matching_ids(db, TrueQuery())} - {*matching_ids(db, query.subquery)})
    if (
        isinstance(query, FieldQuery)
        and is_flexible(query.field_name)
        and query.field_name not in Item._queries
    ):
        return _with_attribute(db, query)
    with using_library():
        return sorted(item.id for item in db.lib.items(query) if item.id is not None)


def ids_in_order(db: Database, sort: Sort) -> list[int]:
    if isinstance(sort, FieldSort) and (name := sort.field_name) in fields.FIELDS:
        value = fields.number_sql(name) if name in fields.NUMBERS else fields.sql(name)
        way = "ASC" if sort.ascending else "DESC"
        return db.column(f"SELECT id FROM items ORDER BY {value} {way} NULLS LAST, id")
    if sort.is_slow() or sort.field_names - Item._fields.keys():
        raise SoundalikeError("the page can sort by beets' own fields, or by one of this plugin's")
    return db.column(f"SELECT id FROM items ORDER BY {sort.order_clause()}, id")


def stored_name(name: str) -> str:
    """beets keeps `genre` as a list, `genres`, and `composer` likewise."""
    return next((f for f in (name.lower(), f"{name.lower()}s") if f in Item._fields), name)


def field_sql(field: str) -> tuple[str, list[str]]:
    """Return what `as_text` takes for a fixed or flexible field, and its parameters."""
    return (f"items.{field}", []) if field in Item._fields else (ATTRIBUTE, [field, field])


def is_in_use(db: Database, field: str) -> bool:
    """Whether beets knows a field, or some item or album has it."""
    lookup = "SELECT value FROM {}_attributes WHERE key = ?"
    anywhere = f"{lookup.format('item')} UNION ALL {lookup.format('album')} LIMIT 1"
    return field in fields.FIELDS or not is_flexible(field) or bool(db.rows(anywhere, field, field))


def is_flexible(field: str) -> bool:
    return field not in {*Item.all_keys(), *Album.all_keys()}


def _with_attribute(db: Database, query: FieldQuery[Any]) -> list[int]:
    """beets would build every item to ask it. One item for each distinct value is enough."""
    field = query.field_name
    ids_by_value = db.rows(
        f"""SELECT coalesce({ATTRIBUTE}) AS attribute, json_group_array(id) FROM items
            GROUP BY attribute""",
        *(field, field),
    )
    matched: list[int] = []
    for value, ids in ids_by_value:
        item = Item() if value is None else Item(**{field: Item._type(field).from_sql(value)})
        matched += json.loads(ids) if query.match(item) else []
    return sorted(matched)
