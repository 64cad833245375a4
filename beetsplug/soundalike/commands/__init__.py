"""One thin module a command, each loaded only when its command runs."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

import beets

from ..phrases import one_line
from ..settings import Settings

if TYPE_CHECKING:
    from collections.abc import Sequence

    from beets.library import Library

    from ..library.database import Database

MOST_LISTED = 10


def open_database(lib: Library) -> Database:
    from ..library.database import Database

    return Database(lib, Settings.parse(beets.config["soundalike"]))


def tell(message: str) -> None:
    """Write to stderr, which leaves stdout to the results."""
    print(message, file=sys.stderr)


def listed(
    heading: str, lines: Sequence[str], total: int | None = None, most: int = MOST_LISTED
) -> str:
    """Name the first of `total` things under a heading, and count the rest."""
    shown = list(map(one_line, lines[:most]))
    rest = (total or len(lines)) - len(shown)
    return "\n  ".join([heading, *shown, *[f"and {rest:,} more"] * bool(rest)])
