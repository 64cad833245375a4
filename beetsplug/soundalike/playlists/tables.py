"""Read a CSV file, whatever a spreadsheet has made of its separator and its first rows."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from ..errors import SoundalikeError

HEADER_WITHIN = 20
OPENING_CHARACTERS = 100_000


class Layout(NamedTuple):
    delimiter: str
    rows_before: int
    """How many stand before the data."""
    names: Sequence[str]
    """Of the columns, as `plain_names` gives them."""


def first_rows(text: str) -> Iterator[tuple[str, list[list[str]]]]:
    """Yield each delimiter, and the rows that it gives."""
    for delimiter in ",;\t|":
        lines = io.StringIO(text[:OPENING_CHARACTERS], newline="")
        yield delimiter, list(islice(csv.reader(lines, delimiter=delimiter), HEADER_WITHIN))


def with_header(text: str, is_header: Callable[[list[str]], bool]) -> Layout | None:
    for delimiter, rows in first_rows(text):
        for count, row in enumerate(rows, 1):
            if is_header(row):
                return Layout(delimiter, count, plain_names(row))
    return None


def records(lines: Iterable[str], layout: Layout) -> Iterator[tuple[int, Mapping[str, str]]]:
    """Yield each row's line number, and its cells by column."""
    rows = csv.reader(lines, delimiter=layout.delimiter)
    try:
        for row in islice(rows, layout.rows_before, None):
            cells = dict(zip(layout.names, map(str.strip, row), strict=False))
            # Files that were joined repeat their header.
            is_header = plain_names(row[:1]) == layout.names[:1] and (
                plain_names(row) == layout.names
            )
            if any(cells.values()) and not is_header:
                yield rows.line_num, cells
    except csv.Error as error:
        raise SoundalikeError(f"it is not valid CSV: line {rows.line_num}: {error}") from error


def plain_names(row: Iterable[str]) -> list[str]:
    """Without case, punctuation or remarks in brackets."""
    return [re.sub(r"#.*|\(.*|[^a-z]", "", cell.lower().lstrip("# ")) for cell in row]
