"""Wording that the commands and the page share."""

import os
import re


def shown(path: str | bytes | os.PathLike[str]) -> str:
    """A path as valid text, though its name may not be."""
    return os.fsencode(path).decode(errors="replace")


def one_line(text: str) -> str:
    """A name may hold line breaks, or codes that a terminal would obey."""
    return re.sub("[\0-\x1f\x7f-\x9f]+", " ", text)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
