"""Tell the formats apart by how a file begins."""

import re
from collections.abc import Iterable
from itertools import islice

from ...limits import MOST_ENTRIES
from ...playlists import exportify
from . import (
    Playlist,
    Record,
    UnknownKindError,
    check_count,
    itunes,
    json_objects,
    lastfm,
    listenbrainz,
    rockbox,
    scrobbles,
    spotify,
)
from .stream import Stream

# A bracket alone is not enough, as a table may begin with the artist "[unknown]".
JSON_START = re.compile(r'\s*(\{\s*["}]|\[\s*[\[\]{])')
XML_START = re.compile(r"\s*<(\?xml|!DOCTYPE|plist)")


def records_in(stream: Stream) -> Iterable[Record]:
    """Raise an `UnknownKindError` for any other file."""
    opening = stream.opening
    if listenbrainz.is_in_lines(opening):
        return listenbrainz.in_lines(stream)
    if JSON_START.match(opening):
        return _in_json(stream)
    if XML_START.match(opening):
        if not itunes.is_library(opening):
            raise UnknownKindError("its XML is no library of iTunes or Music")
        return itunes.records(stream)
    if rockbox.is_log(opening):
        return rockbox.listens(stream)
    return _in_table(stream)


def _in_json(stream: Stream) -> Iterable[Record]:
    paths = json_objects.paths_in(stream.opening)
    if "track_metadata" in paths and "listened_at" in paths:
        return listenbrainz.in_array(stream)
    for form in spotify.EXTENDED, spotify.SHORT:
        if paths >= {form.end, form.milliseconds}:
            return spotify.listens(stream, form)
    if "playlists.items" in paths:
        return spotify.playlists(stream)
    if (path := lastfm.track_path(paths)) is not None:
        return lastfm.listens(stream, path)
    raise UnknownKindError("its JSON holds no listens or playlists")


def _in_table(stream: Stream) -> Iterable[Record]:
    if layout := scrobbles.with_header(stream.opening):
        return scrobbles.listens(stream, layout)
    if layout := exportify.layout_of(stream.opening):
        songs = list(islice(exportify.songs(stream.lines(), layout), MOST_ENTRIES + 1))
        check_count(len(songs), MOST_ENTRIES, "entries in a playlist")
        return [Playlist(songs)]
    if layout := scrobbles.without_header(stream.opening):
        return scrobbles.listens(stream, layout)
    if not stream.opening.strip():
        raise UnknownKindError("it is empty")
    raise UnknownKindError("no row names the columns artist, title and time")
