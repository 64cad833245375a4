"""Find beets items, building Item objects only for display."""

import os
import shlex
from collections.abc import Sequence

from beets.dbcore.query import InQuery, InvalidQueryArgumentValueError, InvalidQueryError
from beets.library import Item, parse_query_parts
from beets.util import displayable_path

from ..errors import SoundalikeError
from .database import Database

ITEMS_A_QUERY = 500


def split_query(text: str) -> list[str]:
    words = shlex.shlex(text, posix=True)
    words.whitespace_split = True
    words.commenters = words.escape = ""  # Regular expressions need their backslashes.
    try:
        return list(words)
    except ValueError:  # A lone apostrophe, as in "title:Don't".
        return text.split()


def required_ids(db: Database, parts: Sequence[str]) -> list[int]:
    """Return the ids that a beets query matches, of which there must be some."""
    if ids := _matching_ids(db, parts):
        return ids
    query = shlex.join(parts)
    raise SoundalikeError(f"no track matches {query}: try a wider query")


def _matching_ids(db: Database, parts: Sequence[str]) -> list[int]:
    try:
        query, _ = parse_query_parts(parts, Item)
    except InvalidQueryArgumentValueError as error:
        raise InvalidQueryError(parts, error) from error
    where, values = query.clause()
    if not where:
        return sorted(item.id for item in db.lib.items(query) if item.id is not None)
    join = Item.relation_join if query.field_names & Item.other_db_fields else ""
    return db.column(f"SELECT items.id FROM items {join} WHERE {where} ORDER BY 1", *values)


def fetch(db: Database, ids: Sequence[int]) -> list[Item]:
    """Return the items in the order of `ids`."""
    found = {
        item.id: item
        for start in range(0, len(ids), ITEMS_A_QUERY)
        for item in db.lib.items(InQuery("id", ids[start : start + ITEMS_A_QUERY]))
    }
    return [found[i] for i in ids if i in found]


def label(item: Item) -> str:
    name = " - ".join(filter(None, [item.artist, item.title]))
    return name or displayable_path(os.path.basename(item.path))
