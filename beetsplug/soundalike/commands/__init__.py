"""One thin module a command, each loaded only when its command runs."""

from __future__ import annotations

import math
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import beets

from ..errors import SoundalikeError
from ..settings import Settings

if TYPE_CHECKING:
    import optparse
    from collections.abc import Collection, Sequence

    from beets.library import Library

    from ..library.database import Database

Number = TypeVar("Number", int, float)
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
    shown = lines[:most]
    rest = (total or len(lines)) - len(shown)
    return "\n  ".join([heading, *shown, *[f"and {rest:,} more"] * bool(rest)])


def one_of(option: str, value: str, known: Collection[str]) -> str:
    if value not in known:
        raise SoundalikeError(f"{option} must be one of {', '.join(known)}")
    return value


def within(option: str, value: Number, least: float, most: float | None = None) -> Number:
    if not least <= value <= (math.inf if most is None else most):
        span = f"{least} or more" if most is None else f"from {least} to {most}"
        raise SoundalikeError(f"{option} must be {span}")
    return value


def refuse(options: optparse.Values, given: str, *others: str) -> None:
    for option in others:
        if (
            value := getattr(options, option.removeprefix("--").replace("-", "_"))
        ) is not None and value is not False:
            raise SoundalikeError(f"{given} does not go with {option}")


def one_file(args: list[str]) -> Path:
    if len(args) != 1:
        raise SoundalikeError("name one file")
    return user_path(args[0])


def user_path(text: str) -> Path:
    return Path(os.path.expanduser(text))  # Path.expanduser raises on "~name.m3u".
