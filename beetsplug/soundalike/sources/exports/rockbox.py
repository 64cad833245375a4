"""Read Rockbox's `.scrobbler.log`."""

import re
from collections.abc import Iterator

from . import Fault, Listen, times
from .stream import Stream

NO_CLOCK_START = 10**8  # Before any real listen.
# Artist, album, title, number, seconds, listened or skipped, time and perhaps a recording id.
ROW = re.compile(
    r"^([^\t\n]*)\t([^\t\n]*)\t([^\t\n]*)\t[^\t\n]*\t(\d{1,9})\t([LS])\t(\d+)\t?(\S*)", re.MULTILINE
)


def is_log(opening: str) -> bool:
    return opening.startswith("#AUDIOSCROBBLER") or bool(ROW.search(opening[:10_000]))


def listens(stream: Stream) -> Iterator[Listen | Fault]:
    played = 0
    for number, line in enumerate(stream.lines(), 1):
        if row := ROW.match(line):
            artist, album, title, seconds, rating, clock, recording_id = row.groups()
            played += int(seconds)
            # A player with no clock writes 0, which leaves only the order of its rows.
            if time := times.timestamp(clock.lstrip("0") or NO_CLOCK_START + played):
                yield Listen(time, artist, title, album, recording_id, is_skip=rating == "S")
            else:
                yield times.no_time(f"line {number}", clock)
        elif line.strip() and not line.startswith("#"):
            yield Fault(f"line {number} is not a row of a Rockbox log")
