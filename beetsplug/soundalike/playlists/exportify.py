"""Read the CSV file that Exportify writes for a Spotify playlist."""

import re
from collections.abc import Iterable, Iterator
from math import inf

from . import Song, tables
from .tables import Layout

# Exportify translates its header, but keeps this order.
FIRST_COLUMNS = ["trackuri", "trackname", "artisturi", "artistname", "albumuri", "albumname"]
ID_COLUMNS = {"trackuri", "spotifyuri", "spotifyid"}


def layout_of(text: str) -> Layout | None:
    if layout := tables.with_header(text, _is_header):
        return layout
    for delimiter, rows in tables.first_rows(text):
        for count, row in enumerate(rows):
            if row[3:] and row[0].startswith("spotify:") and row[2].startswith("spotify:artist:"):
                return Layout(delimiter, min(count, 1), FIRST_COLUMNS)
    return None


def songs(lines: Iterable[str], layout: Layout) -> Iterator[Song]:
    for _, cells in tables.records(lines, layout):
        # A comma within one artist's name is escaped.
        artist, title = cells.get("artistname", "").replace("\\,", ","), cells.get("trackname", "")
        seconds = _seconds(cells.get("trackduration") or cells.get("duration", ""))
        if (artist or title) and not cells.get("trackuri", "").startswith("spotify:episode:"):
            yield Song(artist, title, cells.get("albumname", ""), seconds)


def _is_header(row: list[str]) -> bool:
    """Tables of scrobbles may have the same two names, so another sign is needed."""
    names = set(tables.plain_names(row))
    has_sign = bool(names & ID_COLUMNS) or any("(s)" in cell.lower() for cell in row)
    return has_sign and names >= {"trackname", "artistname"}


def _seconds(milliseconds: str) -> float | None:
    """A spreadsheet may group the digits. Without a length, the names alone are matched."""
    try:
        seconds = float(re.sub(r"[,.\s](?=\d{3}\b)", "", milliseconds)) / 1000
    except ValueError:
        return None
    return seconds if 1 <= seconds < inf else None
