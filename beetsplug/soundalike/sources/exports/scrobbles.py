"""Read scrobbles from a CSV file."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from ...playlists import tables
from ...playlists.tables import Layout
from . import Fault, Listen, times
from .stream import Stream

ROWS_TO_TELL_DATES = 100_000
# The names that exporters give each column, without case or punctuation, best first.
COLUMNS = {
    "artist": ("artist", "artistname", "trackartist"),
    "title": ("title", "trackname", "tracktitle", "track", "song", "songtitle", "name"),
    "album": ("album", "albumname", "albumtitle", "releasename", "release"),
    "recording_id": ("recordingmbid", "trackmbid", "musicbrainztrackid", "mbid"),
    "time": (
        "uts",
        "timestamp",
        "timestampunix",
        "unixtime",
        "listenedat",
        "playedat",
        "scrobbledat",
        "datetime",
        "utctime",
        "time",
        "date",
    ),
}
WITHOUT_HEADER = {3: ["artist", "title", "time"], 4: ["artist", "album", "title", "time"]}


def with_header(opening: str) -> Layout | None:
    def is_header(row: list[str]) -> bool:
        names = tables.plain_names(row)
        return all(_column(names, field) for field in ("artist", "title", "time"))

    return tables.with_header(opening, is_header)


def without_header(opening: str) -> Layout | None:
    for delimiter, rows in tables.first_rows(opening):
        first = next(filter(any, rows), [])
        if len(first) in WITHOUT_HEADER and re.search(r"\d:\d\d|^\s*\d{9}|^$", first[-1]):
            return Layout(delimiter, 0, WITHOUT_HEADER[len(first)])
    return None


def listens(stream: Stream, layout: Layout) -> Iterator[Listen | Fault]:
    at = {field: _column(layout.names, field) for field in COLUMNS}
    first = islice(tables.records(stream.lines(), layout), ROWS_TO_TELL_DATES)
    day_first = times.is_day_first([_time_in(cells, at["time"]) for _, cells in first])
    for number, cells in tables.records(stream.lines(), layout):
        artist, title, album, recording_id, _ = (cells.get(at[field], "") for field in COLUMNS)
        if not (artist and title and (text := _time_in(cells, at["time"]))):
            yield Fault(f"line {number} lacks an artist, a title or a time")
        elif (time := times.timestamp(text, day_first)) is None:
            yield times.no_time(f"line {number}", text)
        else:
            yield Listen(time, artist, title, album, recording_id)


def _time_in(cells: Mapping[str, str], column: str) -> str:
    time = cells.get(column, "")
    lacks_date = column == "time" and ":" in time and not re.search(r"\d{4}|\d[-/]\d", time)
    return f"{cells.get('date', '')} {time}" if lacks_date else time


def _column(names: Sequence[str], field: str) -> str:
    return next((name for name in COLUMNS[field] if name in names), "")
