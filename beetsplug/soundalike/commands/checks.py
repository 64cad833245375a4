"""Check the options and arguments that a user has typed."""

import math
import optparse
import os
from collections.abc import Collection
from pathlib import Path
from typing import TypeVar

from ..errors import SoundalikeError

Number = TypeVar("Number", int, float)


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
        value = getattr(options, option.removeprefix("--").replace("-", "_"))
        if value is not None and value is not False:
            raise SoundalikeError(f"{given} does not go with {option}")


def one_file(args: list[str]) -> Path:
    if len(args) != 1:
        raise SoundalikeError("name one file")
    return user_path(args[0])


def user_path(text: str) -> Path:
    return Path(os.path.expanduser(text))  # Path.expanduser raises on "~name.m3u".
