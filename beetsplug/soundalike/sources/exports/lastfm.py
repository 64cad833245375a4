"""Read saved pages of Last.fm's `user.getRecentTracks`."""

from collections.abc import Collection, Iterator

from . import Fault, Listen, times
from .json_objects import objects
from .stream import Stream

# Exporters keep each whole answer, or the page within it, or only the tracks.
TRACK_PATHS = "recenttracks.track", "track", ""


def track_path(paths: Collection[str]) -> str | None:
    """Lists of loved and top tracks look alike, but name no album."""
    for path in TRACK_PATHS:
        keys = ("name", "artist", "album", "date.uts")
        if all(f"{path}.{key}".lstrip(".") in paths for key in keys):
            return path
    return None


def listens(stream: Stream, path: str) -> Iterator[Listen | Fault]:
    for number, track in enumerate(objects(stream, path), 1):
        artist, title, album = (_text(track.get(key)) for key in ("artist", "name", "album"))
        date = track.get("date")
        when = date.get("uts") if isinstance(date, dict) else date
        if not (artist and title):
            yield Fault(f"entry {number} lacks an artist or a title")
        elif (time := times.timestamp(when)) is not None:
            yield Listen(time, artist, title, album, _text(track.get("mbid")))
        elif date:  # What is playing now has none.
            yield times.no_time(f"entry {number}", when)


def _text(value: object) -> str:
    """An artist is under `name` in an extended answer."""
    if isinstance(value, dict):
        value = value.get("#text") or value.get("name")
    return str(value or "")
