"""Read the `Library.xml` of iTunes and Apple's Music."""

import re
from collections.abc import Iterator, Mapping
from xml.etree import ElementTree

from ...errors import SoundalikeError
from ...playlists import Entry, Song
from ...store.plays import Plays
from . import Playlist, Tally, UnknownKindError, check_count, times
from .stream import DEEPEST_NESTING, Stream

MOST_TRACKS = 500_000
NOT_MUSIC = "Podcast", "Audiobook", "Movie", "TV Show", "iTunesU"
# These mark the lists that the program fills.
NOT_CHOSEN = "Master", "Distinguished Kind", "Smart Info", "Genius Track ID", "Folder"
# iTunes copies these from tags, though XML forbids them.
CONTROL_CODES = re.compile("[\x01-\x08\x0b\x0c\x0e-\x1f]")
# What lies around a track, a playlist, and an item of a playlist.
TRACK = ["plist", "dict", "dict"]
PLAYLIST = ["plist", "dict", "array"]
ITEM = [*PLAYLIST, "dict", "array"]


def is_library(opening: str) -> bool:
    return "<plist" in opening and "<key>Tracks</key>" in opening


def records(stream: Stream) -> Iterator[Tally | Playlist]:
    """The tracks come before the playlists."""
    tracks: dict[str, Entry] = {}
    members: list[Entry] = []
    for around, fields in _dictionaries(stream):
        if around == TRACK and not any(map(fields.get, NOT_MUSIC)):
            tracks[fields.get("Track ID", "")] = entry = _entry(fields)
            if (plays := _plays(fields)) != Plays():
                yield Tally(entry, plays)
        elif around == ITEM and fields.get("Track ID") in tracks:
            members.append(tracks[fields["Track ID"]])
        elif around == PLAYLIST:
            if not any(map(fields.get, NOT_CHOSEN)):
                yield Playlist(members)
            members = []
        check_count(max(len(tracks), len(members)), MOST_TRACKS, "tracks")


def _entry(fields: Mapping[str, str]) -> Entry:
    artist = fields.get("Artist") or fields.get("Album Artist", "")
    song = Song(artist, fields.get("Name", ""), seconds=_count(fields, "Total Time") / 1000 or None)
    # A track that is only streamed has no location.
    return Entry(fields.get("Location") or song.label, song.label, song.seconds)


def _plays(fields: Mapping[str, str]) -> Plays:
    # A computed rating is the album's.
    rating = 0 if fields.get("Rating Computed") else min(_count(fields, "Rating") / 100, 1)
    is_loved = fields.get("Loved") or fields.get("Favorited")
    return Plays(
        plays=_count(fields, "Play Count"),
        skips=_count(fields, "Skip Count"),
        last_played=times.timestamp(fields.get("Play Date UTC", "")) or 0,
        rating=1 if is_loved else rating or None,
    )


def _count(fields: Mapping[str, str], key: str) -> int:
    return int(text) if re.fullmatch("[0-9]{1,9}", text := fields.get(key, "")) else 0


def _dictionaries(stream: Stream) -> Iterator[tuple[list[str], dict[str, str]]]:
    """Yield each inner one as it ends, with the tags around it. What is false is left out."""
    parents: list[ElementTree.Element] = []
    for event, element in _events(stream):
        if event == "start":
            parents.append(element)
            if len(parents) > DEEPEST_NESTING:
                raise UnknownKindError("its XML is nested too deeply")
            continue
        parents.pop()
        if element.tag == "dict" and len(parents) >= len(TRACK):
            fields = {
                key.text or "": "true" if value.tag == "true" else (value.text or "").strip()
                for key, value in zip(element[::2], element[1::2], strict=False)
            }
            yield [parent.tag for parent in parents], fields
            parents[-1].clear()
            stream.end_entry()


def _events(stream: Stream) -> Iterator[tuple[str, ElementTree.Element]]:
    pieces = (CONTROL_CODES.sub("", piece) for piece in stream.pieces())
    parser: ElementTree.XMLPullParser[ElementTree.Element] = ElementTree.XMLPullParser(
        ["start", "end"]
    )
    before = ""  # A declaration may lie across two pieces.
    try:
        for piece in pieces:
            if "<!ENTITY" in before + piece:
                raise SoundalikeError(
                    "it defines XML entities, which are not accepted: export it again"
                )
            parser.feed(piece if before else piece.lstrip())
            before = (before + piece)[-len("<!ENTITY") :]
            yield from parser.read_events()  # type: ignore[misc]
        parser.close()
    except ElementTree.ParseError as error:
        raise SoundalikeError(f"it is not valid XML ({error}): export it again") from error
