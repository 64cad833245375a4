"""`$tempo`, `$key`, `$energy` and `$sounds`, as beets shows, sorts and queries them.

Every beets command loads this, so it imports nothing heavy. It declares no types to beets, which
would clash with those that a user or another plugin gives to a field of the same name.
"""

from __future__ import annotations

from contextlib import suppress
from math import inf
from string import ascii_letters
from typing import TYPE_CHECKING, Any, ClassVar

from beets.dbcore.query import (
    FieldQuery,
    InvalidQueryArgumentValueError,
    InvalidQueryError,
    NumericQuery,
    SubstringQuery,
)
from beets.dbcore.types import MusicalKey

from ..names import sounds
from . import HAS_ITEM

if TYPE_CHECKING:
    from collections.abc import Sequence

    from beets.dbcore import Model
    from beets.library import Item, Library

# Each field, and beets' own field that wins over it.
FIELDS = {"tempo": "bpm", "key": "initial_key", "energy": "", "sounds": ""}
NUMBERS = {"tempo", "energy"}
HAS_TABLE = "SELECT 1 FROM sqlite_master WHERE name = 'soundalike_measures'"
Clause = tuple[str, list[Any]]


class Number(float):
    """Prints as it was given, which may be as nothing, and sorts before any text."""

    text = ""

    @classmethod
    def spelled(cls, text: str) -> Number:
        number = cls(float(text or 0))
        number.text = text
        return number

    def __str__(self) -> str:
        return self.text

    def __lt__(self, other: float | str) -> bool:
        return isinstance(other, str) or float(self) < other

    def __gt__(self, other: float | str) -> bool:
        return not isinstance(other, str) and float(self) > other


def value_of(name: str, item: Item) -> Any:
    """A value of the user's own comes first."""
    value = _own(name, item)
    if value in {None, ""}:
        value = str(item.get(FIELDS[name]) or _measured(name, item))
    if name in NUMBERS and isinstance(value, str):
        with suppress(ValueError):
            return Number.spelled(value)
    return value


def _own(name: str, item: Item) -> Any:
    holders = filter(None, [item, item._cached_album])
    return next((one._values_flex[name] for one in holders if name in one._values_flex), None)


def _measured(name: str, item: Item) -> Any:
    if not item._db:
        return ""
    with item._db.transaction() as tx:
        statement = f"SELECT coalesce({_measured_sql(name)}, '') FROM items WHERE id = ?"
        rows = tx.query(HAS_TABLE) and tx.query(statement, [item.id])
    return rows[0][0] if rows else ""


def sql(name: str, *, own: bool = True, measured: bool = True) -> str:
    """The same as `value_of`, for a row of `items`."""
    choices = [_own_sql(name)] * own
    choices += [f"nullif(nullif(items.{FIELDS[name]}, 0), '')"] * bool(FIELDS[name])
    choices += [_measured_sql(name)] * measured
    return f"coalesce({', '.join([*choices, 'NULL', 'NULL'])})"


def _own_sql(name: str) -> str:
    attribute = "(SELECT nullif(value, '') FROM {}_attributes WHERE key = '{}' AND entity_id = {})"
    item = attribute.format("item", name, "items.id")
    return f"coalesce({item}, {attribute.format('album', name, 'items.album_id')})"


def number_sql(name: str, **parts: bool) -> str:
    """Null where the user's own value is a word."""
    return f"CAST(nullif(rtrim({sql(name, **parts)}, '{ascii_letters} -'), '') AS REAL)"


def _measured_sql(name: str) -> str:
    return f"""(SELECT m.{name} FROM soundalike_files f
        JOIN soundalike_measures m ON m.analysis_id = f.analysis_id WHERE {HAS_ITEM})"""


def note_library(lib: Library) -> None:
    MeasuredQuery.lib = lib


class MeasuredQuery(FieldQuery[str]):
    """beets would build every item to ask for a computed field, so this answers in SQL."""

    lib: ClassVar[Library | None] = None
    """beets tells a query nothing of its library. A script has none here, and is asked by item."""

    def __init__(self, field_name: str, pattern: str, fast: bool = True) -> None:
        super().__init__(field_name, pattern, fast)
        self._clauses: dict[Library, Clause] = {}

    def clause(self) -> tuple[str | None, Sequence[Any]]:
        return self.clause_in(self.lib) if self.lib else (None, ())

    def match(self, obj: Model) -> bool:
        if not obj._db:
            return False
        if obj.db not in self._clauses:
            self._clauses[obj.db] = self.clause_in(obj.db, for_one=True)
        where, values = self._clauses[obj.db]
        with obj.db.transaction() as tx:
            statement = f"SELECT 1 FROM {obj._table} WHERE id = ? AND {where}"
            return bool(tx.query(statement, [obj.id, *values]))

    def clause_in(self, lib: Library, *, for_one: bool = False) -> Clause:
        if not self.pattern:
            return "1", []
        name, lookup = self.field_name, "SELECT 1 FROM {}_attributes WHERE key = ?1"
        anywhere = f"{lookup.format('item')} UNION ALL {lookup.format('album')} LIMIT 1"
        with lib.transaction() as tx:
            own, measured = bool(tx.query(anywhere, [name])), bool(tx.query(HAS_TABLE))
        value = (number_sql if name in NUMBERS else sql)(name, own=own, measured=measured)
        is_text = name not in NUMBERS
        try:
            where, values = self._test(value)
        except InvalidQueryArgumentValueError as error:
            if not own:  # The user's own values may be any words.
                raise InvalidQueryError(name, error) from error
            where, values, is_text, measured = "0", [], True, False
        if measured and not for_one:
            # One pass over the measures is five times as quick as looking each item's up.
            where = f"""({sql(name, own=own, measured=False)} NOT NULL OR items.id IN (
                SELECT item_id FROM soundalike_measures m CROSS JOIN soundalike_files
                USING (analysis_id) WHERE {self._test(f"m.{name}")[0]})) AND {where}"""
            values = 2 * values
        if own and is_text:  # As beets matches any flexible field.
            where = f"{where} OR instr(lower({_own_sql(name)}), lower(?))"
            values = [*values, self.pattern]
        # Without this, a negation would also leave out the tracks that have no value.
        return self.rows_where(f"(CASE WHEN {where} THEN 1 ELSE 0 END)"), values

    def _test(self, value: str) -> Clause:
        tests = {"key": self._in_key, "sounds": self._sounding}
        return tests.get(self.field_name, self._in_range)(value)

    def rows_where(self, of_item: str) -> str:
        return of_item

    def _in_range(self, number: str) -> Clause:
        query = NumericQuery(self.field_name, self.pattern)
        low, high = (
            (query.point,) * 2 if query.point is not None else (query.rangemin, query.rangemax)
        )
        bounds = [-inf if low is None else low, inf if high is None else high]
        return f"{number} BETWEEN ? AND ?", bounds

    def _in_key(self, text: str) -> Clause:
        key = MusicalKey().parse(self.pattern) or ""
        flats = [
            key.replace(s.capitalize(), f.capitalize()) for f, s in MusicalKey.ENHARMONIC.items()
        ]
        spellings = sorted({self.pattern, key, *flats})
        return (
            f"CAST({text} AS TEXT) COLLATE NOCASE IN ({', '.join('?' * len(spellings))})",
            spellings,
        )

    def _sounding(self, text: str) -> Clause:
        if not (word := sounds.meant_by(self.pattern)):
            known = f"a known sound: use one of {', '.join(sounds.KNOWN)}"
            raise InvalidQueryArgumentValueError(self.pattern, known)
        return f"instr(', ' || lower({text}) || ',', ?)", [f", {word},"]


class MeasuredAlbumQuery(MeasuredQuery):
    """An album matches if one of its tracks does, as with beets' own fields of a track."""

    def rows_where(self, of_item: str) -> str:
        return f"EXISTS (SELECT 1 FROM items WHERE album_id = albums.id AND {of_item})"


def as_measured(query: object) -> MeasuredQuery | None:
    """While the plugin is not loaded, beets reads these fields as any unknown one."""
    if isinstance(query, MeasuredQuery | SubstringQuery) and query.field_name in FIELDS:
        return MeasuredQuery(query.field_name, query.pattern)
    return None
