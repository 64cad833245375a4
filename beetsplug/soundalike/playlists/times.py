"""Read the times of a scrobble table. Only gaps matter, so the zone does not."""

import re
from collections.abc import Sequence
from datetime import datetime, timezone
from functools import lru_cache
from itertools import pairwise

from dateutil import parser

DATE_AND_CLOCK = re.compile(r"(.*?),?\s+(\d{1,2}:\d\d.*)")
EPOCH = datetime(1970, 1, 1)


def timestamps(texts: Sequence[str]) -> list[float | None]:
    """Return Unix seconds, or None for what is no time.

    Rows come in order of time, so the wrong order of day and month jumps about more.
    """
    readings = [[_timestamp(text, day_first) for text in texts] for day_first in (False, True)]
    return min(
        readings, key=lambda times: sum(abs(a - b) for a, b in pairwise(filter(None, times)))
    )


def _timestamp(text: str, day_first: bool) -> float | None:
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
