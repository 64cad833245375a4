"""Read times as exporters and spreadsheets spell them. Only gaps matter, so the zone does not."""

import re
from collections.abc import Sequence
from datetime import datetime, timezone
from functools import lru_cache
from itertools import pairwise

from dateutil import parser

from . import Fault

DATE_AND_CLOCK = re.compile(r"(.*?),?\s+(\d{1,2}:\d\d.*)")
EPOCH = datetime(1970, 1, 1)
LONGEST_TIME = 100


def no_time(place: str, value: object) -> Fault:
    return Fault(f"{place}: {str(value)[:LONGEST_TIME]!r} is not a time such as 2024-01-31 18:05")


def is_day_first(texts: Sequence[str]) -> bool:
    """Rows come in order of time, so the wrong order of day and month jumps about more."""

    def jumps(day_first: bool) -> float:
        times = filter(None, (timestamp(text, day_first) for text in texts))
        return sum(abs(a - b) for a, b in pairwise(times))

    return jumps(True) < jumps(False)


def timestamp(value: object, day_first: bool = False) -> float | None:
    """Return Unix seconds, or None for what is no time."""
    if not 0 < len(text := str(value)) <= LONGEST_TIME:
        return None
    if re.fullmatch(r"\d{1,14}(\.\d+)?", text):
        number = float(text)
        # Spreadsheets count days, and some exporters milliseconds.
        return number * 86_400 if 1e4 < number < 1e5 else number / 1000 if number > 1e11 else number
    try:
        moment = datetime.fromisoformat(text.replace("Z", "+00:00"))
        return moment.replace(tzinfo=moment.tzinfo or timezone.utc).timestamp()
    except ValueError:
        # dateutil is slow, but dates and times of day each recur.
        parts = both.groups() if (both := DATE_AND_CLOCK.fullmatch(text)) else [text]
        seconds = [_parse(part, day_first) for part in parts]
        return None if None in seconds else sum(filter(None, seconds))


@lru_cache(maxsize=2**15)
def _parse(text: str, day_first: bool) -> float | None:
    try:
        moment = parser.parse(text, default=EPOCH, dayfirst=day_first, ignoretz=True)
    except (ValueError, OverflowError):
        return None
    return (moment - EPOCH).total_seconds()
