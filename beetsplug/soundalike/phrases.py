"""Wording that the commands and the page share."""

import os
import re
from collections.abc import Sequence

MOST_LISTED = 10


def shown(path: str | bytes | os.PathLike[str]) -> str:
    """A path as valid text, though its name may not be."""
    return os.fsencode(path).decode(errors="replace")


def one_line(text: str) -> str:
    """A name may hold line breaks, or codes that a terminal would obey."""
    return re.sub("[\0-\x1f\x7f-\x9f]+", " ", text)


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def listed(
    heading: str, lines: Sequence[str], total: int | None = None, most: int = MOST_LISTED
) -> str:
    """Name the first of `total` things under a heading, and count the rest."""
    named = list(map(one_line, lines[:most]))
    if rest := (total or len(lines)) - len(named):
        named.append(f"and {rest:,} more")
    return "\n  ".join([heading, *named])
