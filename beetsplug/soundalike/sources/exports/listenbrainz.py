"""Read ListenBrainz's listens, from a JSON array or from one on each line."""

import json
from collections.abc import Iterator
from typing import Any

from . import Fault, Listen, times
from .json_objects import objects
from .stream import Stream


def is_in_lines(opening: str) -> bool:
    """Its other files, such as that of loved tracks, have no `listened_at`."""
    has_keys = '"listened_at"' in opening and '"track_metadata"' in opening
    return has_keys and not opening.lstrip().startswith("[")


def in_lines(stream: Stream) -> Iterator[Listen | Fault]:
    for number, line in enumerate(stream.lines(), 1):
        if line.strip():
            yield from _listen(f"line {number}", line)


def in_array(stream: Stream) -> Iterator[Listen | Fault]:
    for number, record in enumerate(objects(stream), 1):
        yield from _listen(f"entry {number}", record)


def _listen(place: str, record: Any) -> Iterator[Listen | Fault]:
    try:
        record = json.loads(record) if isinstance(record, str) else record
        track = record["track_metadata"]
        names = track["artist_name"], track["track_name"], track.get("release_name") or ""
        # The id that the player sent comes before the one that ListenBrainz guessed.
        sent, guessed = (track.get(part) or {} for part in ("additional_info", "mbid_mapping"))
        recording_id = sent.get("recording_mbid") or guessed.get("recording_mbid") or ""
    except (AttributeError, KeyError, TypeError, ValueError, RecursionError):
        yield Fault(f"{place} is not a ListenBrainz listen")
        return
    if when := record.get("listened_at"):  # What is playing now has no time.
        artist, title, album = map(str, names)
        if (time := times.timestamp(when)) is None:
            yield times.no_time(place, when)
        else:
            yield Listen(time, artist, title, album, str(recording_id))
