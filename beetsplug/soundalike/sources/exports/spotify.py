"""Read the streaming histories and the playlists of Spotify's downloads."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple
from urllib.parse import unquote_plus

from ...playlists import Song
from . import Fault, Listen, Playlist, times
from .json_objects import objects
from .stream import Stream

SHORTEST_PLAY_SECONDS = 30  # As Spotify itself counts.
# Spotify also says "skipped" of a track that was left in its last bars.
LATEST_SKIP_SECONDS = 120
MILLISECONDS = re.compile(r"([0-9]{1,11})(\.[0-9]+)?")


class Form(NamedTuple):
    """The keys of one kind of streaming history."""

    end: str
    milliseconds: str
    artist: str
    title: str
    seconds_cut_off: int
    """The most that its times lack. With these added, the more exact of two records is first."""


EXTENDED = Form(
    "ts", "ms_played", "master_metadata_album_artist_name", "master_metadata_track_name", 0
)
SHORT = Form("endTime", "msPlayed", "artistName", "trackName", 60)


def listens(stream: Stream, form: Form) -> Iterator[Listen | Fault]:
    for number, record in enumerate(objects(stream), 1):
        artist, title = record.get(form.artist), record.get(form.title)
        played = MILLISECONDS.fullmatch(str(record.get(form.milliseconds)))
        if not title or record.get(form.milliseconds) == 0:  # A podcast, or it never began.
            continue
        if not (artist and played):
            yield Fault(f"entry {number} lacks an artist, or a number as {form.milliseconds}")
        elif (end := times.timestamp(record.get(form.end))) is None:
            yield times.no_time(f"entry {number}", record.get(form.end))
        else:
            seconds = int(played[1]) // 1000
            yield Listen(
                end + form.seconds_cut_off - seconds,
                str(artist),
                str(title),
                str(record.get("master_metadata_album_album_name") or ""),
                is_skip=_is_skip(record, seconds),
            )


def playlists(stream: Stream) -> Iterator[Playlist | Fault]:
    for number, playlist in enumerate(objects(stream, "playlists"), 1):
        try:
            yield Playlist([song for item in playlist["items"] if (song := _song(item))])
        except (AttributeError, KeyError, TypeError):
            yield Fault(f"playlist {number} is not as Spotify writes one")


def _is_skip(record: dict[str, Any], seconds: int) -> bool:
    reason = record.get("reason_end")
    # Some years' records leave `skipped` empty.
    was_left = record.get("skipped") is True or reason == "fwdbtn"
    enough = LATEST_SKIP_SECONDS if was_left else SHORTEST_PLAY_SECONDS
    return seconds < enough and reason != "trackdone"


def _song(item: dict[str, Any]) -> Song | None:
    """An episode gives none."""
    if track := item.get("track"):
        artist, title, album = (
            track.get(f"{key}Name") or "" for key in ("artist", "track", "album")
        )
        return Song(str(artist), str(title), str(album))
    # A file of the user's own is "spotify:local:artist:album:title:seconds".
    parts = (item.get("localTrack") or {}).get("uri", "").split(":")
    if len(parts) != 6:
        return None
    artist, album, title = map(unquote_plus, parts[2:5])
    return Song(artist, title, album)
