"""Read listening history, and cut it into runs."""

import csv
import io
import json
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timezone
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from dateutil import parser as dates

from ..errors import SoundalikeError, UnreadableError
from .text import check_size, read_text

LARGEST_MB = 500
MOST_LISTENS = 100_000
GAP_SECONDS = 30 * 60
LONGEST_RUN = 25
HEADER_WITHIN = 20
# The names that exporters give each column, without case or punctuation, best first.
COLUMNS = {
    "artist": ("artist", "artistname", "trackartist"),
    "title": ("title", "trackname", "tracktitle", "track", "song", "songtitle", "name"),
    "album": ("album", "albumname", "albumtitle", "releasename", "release"),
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


class Listen(NamedTuple):
    time: float
    artist: str
    title: str
    album: str = ""


def read_history(path: Path) -> list[Listen]:
    """Return the latest listens, oldest first."""
    if path.suffix.lower() == ".zip":
        listens = _zipped_listens(path)
    elif path.suffix.lower() in {".json", ".jsonl"}:
        listens = _json_listens(read_text(path, largest_mb=LARGEST_MB))
    else:
        listens = _csv_listens(read_text(path, largest_mb=LARGEST_MB))
    return sorted(set(listens))[-MOST_LISTENS:]


def runs(listens: Sequence[Listen]) -> Iterator[Sequence[Listen]]:
    """Cut at each long pause. A very long run is cut again, as its ends have little in common."""
    start = 0
    for end in range(1, len(listens) + 1):
        if end == len(listens) or listens[end].time - listens[end - 1].time > GAP_SECONDS:
            length = end - start
            pieces = -(-length // LONGEST_RUN)
            for i in range(pieces):
                yield listens[start + i * length // pieces : start + (i + 1) * length // pieces]
            start = end


def _zipped_listens(path: Path) -> Iterator[Listen]:
    try:
        with zipfile.ZipFile(path) as archive:
            months = [
                m for m in archive.infolist() if re.search(r"(^|/)listens/.*\.jsonl$", m.filename)
            ]
            if not months:
                raise SoundalikeError("it holds no listens/*.jsonl, as a ListenBrainz export does")
            check_size(sum(month.file_size for month in months), LARGEST_MB)
            for month in months:
                yield from _json_listens(archive.read(month).decode("utf-8", "replace"))
    except OSError as error:
        raise UnreadableError(f"it cannot be read: {error.strerror}") from error
    except (zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise SoundalikeError(f"it is not a whole, plain zip file: {error}") from error


def _json_listens(text: str) -> Iterator[Listen]:
    try:
        records: Iterable[Any]
        if text.lstrip().startswith("["):
            records = json.loads(text)
        else:
            records = map(json.loads, filter(str.strip, text.split("\n")))
        for record in records:
            track = record["track_metadata"]
            names = track["artist_name"], track["track_name"], track.get("release_name") or ""
            if record.get("listened_at"):  # What is playing now has no time.
                yield Listen(_timestamp(str(record["listened_at"])), *map(str, names))
    except (KeyError, TypeError, ValueError, RecursionError) as error:
        cause = f"a listen has no {error}" if isinstance(error, KeyError) else error
        raise SoundalikeError(f"it is not a ListenBrainz export: {cause}") from error


def _csv_listens(text: str) -> Iterator[Listen]:
    try:
        delimiter, skipped, names = _layout(text)
        at = {field: _column(names, field) for field in COLUMNS}
        rows = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
        for row in islice(rows, skipped, None):
            cells = dict(zip(names, map(str.strip, row), strict=False))
            artist, title, album, time = (cells.get(at[field], "") for field in COLUMNS)
            if at["time"] == "time" and ":" in time and not re.search(r"\d{4}|\d[-/]\d", time):
                time = f"{cells.get('date', '')} {time}"
            if artist and title and time and _plain_names(row) != names:
                yield Listen(_time_on_line(time, rows.line_num), artist, title, album)
    except csv.Error as error:
        raise SoundalikeError(f"it is not valid CSV: {error}") from error


def _layout(text: str) -> tuple[str, int, list[str]]:
    """Return the delimiter, the number of rows before the data, and the columns' names."""
    openings = {
        delimiter: list(
            islice(
                csv.reader(io.StringIO(text[:100_000], newline=""), delimiter=delimiter),
                HEADER_WITHIN,
            )
        )
        for delimiter in ",;\t|"
    }
    for delimiter, rows in openings.items():
        for count, names in enumerate(map(_plain_names, rows), 1):
            if all(_column(names, field) for field in ("artist", "title", "time")):
                return delimiter, count, names
    for delimiter, rows in openings.items():
        first = next(filter(any, rows), [])
        if len(first) in WITHOUT_HEADER and re.search(r"\d:\d\d|^\s*\d{9}|^$", first[-1]):
            return delimiter, 0, WITHOUT_HEADER[len(first)]
    raise SoundalikeError("it needs a first row that names the columns artist, title and time")


def _plain_names(row: list[str]) -> list[str]:
    return [re.sub(r"#.*|\(.*|[^a-z]", "", cell.lower().lstrip("# ")) for cell in row]


def _column(names: list[str], field: str) -> str:
    return next((name for name in COLUMNS[field] if name in names), "")


def _time_on_line(text: str, line: int) -> float:
    try:
        return _timestamp(text)
    except (ValueError, OverflowError) as error:
        cure = "write it as 2024-01-31 18:05, or in Unix seconds"
        raise SoundalikeError(f"line {line}: {text!r} is not a time: {cure}") from error


def _timestamp(text: str) -> float:
    """Only gaps matter, so neither the zone nor the order of day and month does."""
    if re.fullmatch(r"\d+(\.\d+)?", text):
        number = float(text)
        # Spreadsheets count days, and some exporters milliseconds.
        return number * 86_400 if 1e4 < number < 1e5 else number / 1000 if number > 1e11 else number
    try:
        moment = datetime.fromisoformat(text)  # Many times quicker.
    except ValueError:
        moment = dates.parse(text, ignoretz=True, default=datetime(2000, 1, 1))
    return moment.replace(tzinfo=moment.tzinfo or timezone.utc).timestamp()
