"""Wording that the commands and the page share."""

import os


def shown(path: str | bytes | os.PathLike[str]) -> str:
    """A path as valid text, though its name may not be."""
    return os.fsencode(path).decode(errors="replace")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
