"""Read listens from the files that scrobblers export."""

import csv
import io
import json
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from datetime import datetime, timezone
from functools import lru_cache
from itertools import islice, pairwise
from pathlib import Path
from typing import Any, NamedTuple

from dateutil import parser

from ..errors import SoundalikeError, UnreadableError
from ..playlists.text import check_size, decode, read_bytes

LARGEST_MB = 500
MOST_LISTENS = 100_000
HEADER_WITHIN = 20
NO_CLOCK_START = 10**8  # Before any real listen, and no number that is read as days.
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
# Artist, album, title, number, seconds, listened or skipped, time and perhaps a recording id.
ROCKBOX_ROW = re.compile(
    r"^([^\t\n]*)\t([^\t\n]*)\t([^\t\n]*)\t[^\t\n]*\t(\d{1,9})\t([LS])\t(\d+)\t?(\S*)", re.MULTILINE
)
NO_LISTEN = "is not a ListenBrainz listen"

DATE_AND_CLOCK = re.compile(r"(.*?),?\s+(\d{1,2}:\d\d.*)")
EPOCH = datetime(1970, 1, 1)


class UnknownKindError(SoundalikeError):
    def __init__(self, sign: str) -> None:
        super().__init__(
            f"it is an unknown kind of history ({sign}): "
            "use a ListenBrainz export, a scrobble CSV or a Rockbox log"
        )


class Listen(NamedTuple):
    time: float
    artist: str
    title: str
    album: str = ""
    recording_id: str = ""
    is_skip: bool = False


class Row(NamedTuple):
    place: str
    time: str = ""
    artist: str = ""
    title: str = ""
    album: str = ""
    recording_id: str = ""
    fault: str = ""
    is_skip: bool = False


def read_history(path: Path) -> tuple[list[Listen], list[str]]:
    """Return the latest listens, oldest first, and what is wrong with each row left out."""
    if path.suffix.lower() == ".zip":
        rows = list(_zipped_rows(path))
    else:
        text = decode(read_bytes(path, largest_mb=LARGEST_MB))[0]
        if path.suffix.lower() in {".json", ".jsonl"}:
            rows = list(_json_rows(text))
        elif text.startswith("#AUDIOSCROBBLER") or ROCKBOX_ROW.search(text[:10_000]):
            rows = list(_rockbox_rows(text))
        else:
            rows = list(_csv_rows(text))
    if rows and all(row.fault == NO_LISTEN for row in rows):
        raise UnknownKindError(f"{rows[0].place} {NO_LISTEN}")
    listens, faults = set(), []
    for row, time in zip(rows, _timestamps([row.time for row in rows]), strict=True):
        if row.fault:
            faults.append(f"{row.place} {row.fault}")
        elif time is None:
            faults.append(f"{row.place}: {row.time!r} is not a time such as 2024-01-31 18:05")
        else:
            listens.add(
                Listen(time, row.artist, row.title, row.album, row.recording_id, row.is_skip)
            )
    if faults and not listens:
        raise SoundalikeError(faults[0])
    return sorted(listens)[-MOST_LISTENS:], faults


def _zipped_rows(path: Path) -> Iterator[Row]:
    try:
        with zipfile.ZipFile(path) as archive:
            months = [
                m for m in archive.infolist() if re.search(r"(^|/)listens/.*\.jsonl$", m.filename)
            ]
            if not months:
                raise UnknownKindError("it holds no listens/*.jsonl")
            check_size(sum(month.file_size for month in months), LARGEST_MB)
            for month in months:
                text = archive.read(month).decode("utf-8", "replace")
                yield from _json_rows(text, f"{month.filename}, ")
    except OSError as error:
        raise UnreadableError(f"it cannot be read: {error.strerror}") from error
    except (zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise SoundalikeError(f"it is not a whole, plain zip file: {error}") from error


def _json_rows(text: str, within: str = "") -> Iterator[Row]:
    if not text.lstrip().startswith("["):
        for number, line in enumerate(re.split("\r\n?|\n", text), 1):
            if line.strip():
                yield from _json_row(f"{within}line {number}", line)
        return
    try:
        records = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise SoundalikeError(f"it is not valid JSON: {error}") from error
    for number, record in enumerate(records, 1):
        yield from _json_row(f"entry {number}", record)


def _json_row(place: str, record: Any) -> Iterator[Row]:
    try:
        record = json.loads(record) if isinstance(record, str) else record
        track = record["track_metadata"]
        names = track["artist_name"], track["track_name"], track.get("release_name") or ""
        # The id that the player sent comes before the one that ListenBrainz guessed.
        sent, guessed = (track.get(part) or {} for part in ("additional_info", "mbid_mapping"))
        recording_id = sent.get("recording_mbid") or guessed.get("recording_mbid") or ""
        if record.get("listened_at"):  # What is playing now has no time.
            artist, title, album = map(str, names)
            yield Row(place, str(record["listened_at"]), artist, title, album, str(recording_id))
    except (AttributeError, KeyError, TypeError, ValueError, RecursionError):
        yield Row(place, fault=NO_LISTEN)


def _rockbox_rows(text: str) -> Iterator[Row]:
    played = 0
    for number, line in enumerate(re.split("\r\n?|\n", text), 1):
        if row := ROCKBOX_ROW.match(line):
            artist, album, title, seconds, rating, time, recording_id = row.groups()
            played += int(seconds)
            # A player with no clock writes 0, which leaves only the order of its rows.
            time = time.lstrip("0") or str(NO_CLOCK_START + played)
            place = f"line {number}"
            yield Row(place, time, artist, title, album, recording_id, is_skip=rating == "S")
        elif line.strip() and not line.startswith("#"):
            yield Row(f"line {number}", fault="is not a row of a Rockbox log")


def _csv_rows(text: str) -> Iterator[Row]:
    try:
        delimiter, skipped, names = _layout(text)
        at = {field: _column(names, field) for field in COLUMNS}
        rows = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
        for row in islice(rows, skipped, None):
            cells = dict(zip(names, map(str.strip, row), strict=False))
            artist, title, album, recording_id, time = (
                cells.get(at[field], "") for field in COLUMNS
            )
            if at["time"] == "time" and ":" in time and not re.search(r"\d{4}|\d[-/]\d", time):
                time = f"{cells.get('date', '')} {time}"
            if any(cells.values()) and _plain_names(row) != names:
                fault = "" if artist and title and time else "lacks an artist, a title or a time"
                yield Row(f"line {rows.line_num}", time, artist, title, album, recording_id, fault)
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
    raise UnknownKindError("no row names the columns artist, title and time")


def _plain_names(row: list[str]) -> list[str]:
    return [re.sub(r"#.*|\(.*|[^a-z]", "", cell.lower().lstrip("# ")) for cell in row]


def _column(names: list[str], field: str) -> str:
    return next((name for name in COLUMNS[field] if name in names), "")


def _timestamps(texts: Sequence[str]) -> list[float | None]:
    """Return Unix seconds, or None for what is no time. Only gaps matter, so the zone does not.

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
