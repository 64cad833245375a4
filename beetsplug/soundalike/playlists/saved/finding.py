"""Find a saved playlist's songs in the library as it is now."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache, partial
from itertools import chain
from pathlib import Path

import msgspec

from ...audio.fingerprint import CLOSE_DIFFERENCE, COPY_DIFFERENCE, difference
from ...names.spelling import plain, resemble
from ...names.titles import parse_title
from ...store import analyses, old_keys, tracks
from ...store.database import Database
from ...track import Track
from .. import Entry, Slot
from ..contents import Reference
from ..lookup import LENGTH_TOLERANCE
from ..matching import Matcher
from ..paths import PathStyle
from . import Playlist

WHOLE_PATHS = PathStyle()


def open_playlist(db: Database, playlist_id: int, matcher: Matcher) -> Playlist:
    find_songs(db, playlist := Playlist.load(db, playlist_id), matcher)
    return playlist


def find_songs(db: Database, playlist: Playlist, matcher: Matcher) -> bool:
    """Find the members that are not found yet. Each adopts its track, to follow it from then on.

    Return whether any has moved, or was retagged or analysed, since it was stored.
    """
    members = [member for member in playlist.contents.members if not member.removed_at]
    found = playlist.found = {
        m.key: playlist.found[m.key] for m in members if m.key in playlist.found
    }
    outdated = False
    as_an_entry = partial(_as_an_entry, matcher, playlist.file)
    for search in _by_id, _by_date, _by_audio, as_an_entry, _by_sound:
        if not (lost := [member for member in members if member.key not in found]):
            break
        for member, track in zip(lost, search(db, [m.song for m in lost]), strict=True):
            if track:
                song = Reference.to(track)
                if not song.audio_key:
                    song = msgspec.structs.replace(song, audio_key=member.song.audio_key)
                outdated |= song != member.song
                found[member.key], member.song = track, song
    return outdated


def slots_of(db: Database, playlist: Playlist, style: PathStyle = WHOLE_PATHS) -> list[Slot]:
    """`style` spells the last known path of a song that is gone.

    An entry that was never found keeps its bytes, which may be of any code page.
    """
    slots = []
    for member in playlist.contents.entries():
        if track := playlist.found.get(member.key):
            slots.append(Slot(track.id, member.suggested))
            continue
        entry = entry_of(db, member.song)
        if member.song.path:
            entry = entry._replace(location=style.spell(entry.location))
        else:
            entry = member.spelled() or entry
        slots.append(Slot(None, member.suggested, entry))
    return slots


def entry_of(db: Database, song: Reference) -> Entry:
    location = db.path_of(song.path) if song.path else song.location
    return Entry(location, song.label, song.seconds or None)


def _is(song: Reference, track: Track) -> bool:
    """beets reuses ids and paths, and `importadded` can give a whole album one date."""
    same_path, same_date = song.path == track.stored_path, song.added == track.added
    if song.audio_key and track.audio_key:
        same_audio = song.audio_key == track.audio_key
    else:
        same_audio = song.seconds == track.length
    if same_date and song.item_id == track.id and _as_long(song, track):
        return True
    return sum([same_audio or song.label == track.label, same_path, same_date]) >= 2


def _as_long(song: Reference, track: Track) -> bool:
    return abs(song.seconds - track.length) < LENGTH_TOLERANCE


def _by_id(db: Database, songs: list[Reference]) -> list[Track | None]:
    by_id = tracks.by_id(db, (song.item_id for song in songs if song.path))
    found = ((song, by_id.get(song.item_id) if song.path else None) for song in songs)
    return [track if track and _is(song, track) else None for song, track in found]


def _by_date(db: Database, songs: list[Reference]) -> list[Track | None]:
    """A re-import gives a track a new id, but keeps the date on which it was added."""
    dates, by_date = [song.added for song in songs if song.path], defaultdict(list)
    for track in tracks.added_at(db, dates) if dates else []:
        by_date[track.added, track.length].append(track)
    return [
        _only(one for one in by_date[song.added, song.seconds] if song.path and _is(song, one))
        for song in songs
    ]


def _by_audio(db: Database, songs: list[Reference]) -> list[Track | None]:
    def best_copy(song: Reference, key: bytes) -> Track | None:
        copies = tracks.with_audio(db, key) if key else []
        return max(copies, key=lambda c: (_is(song, c), c.label == song.label), default=None)

    return list(map(best_copy, songs, _keys_of(db, songs)))


def _as_an_entry(
    matcher: Matcher, playlist: Path | None, db: Database, songs: list[Reference]
) -> list[Track | None]:
    """A song that was once found is known too well to make do with a like path or name."""

    def fits(song: Reference, track: Track) -> bool:
        same_name = plain(song.label) == plain(track.label) and _as_long(song, track)
        return not song.path or same_name or _is(song, track)

    found = matcher.match(playlist, [entry_of(db, song) for song in songs])
    return [one if one and fits(s, one) else None for s, one in zip(songs, found, strict=True)]


def _by_sound(db: Database, songs: list[Reference]) -> list[Track | None]:
    """Another encoding of the song, whose artist or title may have been corrected."""
    keys = _keys_of(db, songs)
    names = [
        song.label.split(" - ", 1) if key else [] for song, key in zip(songs, keys, strict=True)
    ]
    by_name = defaultdict(set)
    for track in tracks.named(db, chain(*names)) if any(names) else []:
        for name in track.artist, track.title:
            by_name[name.casefold()].add(track)
    fingerprint = cache(partial(analyses.fingerprint, db))

    def encodes(song: Reference, key: bytes, track: Track) -> bool:
        ours, theirs = parse_title(song.label.split(" - ", 1)[-1]), parse_title(track.title)
        if not (ours.is_same_performance(theirs) and resemble(ours.song, theirs.song)):
            return False
        most = COPY_DIFFERENCE if ours.may_be(theirs) else CLOSE_DIFFERENCE
        return difference(fingerprint(key), fingerprint(track.audio_key)) < most

    def encoding_of(song: Reference, key: bytes, names: list[str]) -> Track | None:
        near = {one for name in names for one in by_name[name.casefold()] if _as_long(song, one)}
        return _only(one for one in near if encodes(song, key, one))

    return list(map(encoding_of, songs, keys, names))


def _keys_of(db: Database, songs: list[Reference]) -> list[bytes]:
    renewed = old_keys.successors(db, (song.audio_key for song in songs if song.audio_key))
    return [renewed.get(song.audio_key, song.audio_key) for song in songs]


def _only(found: Iterable[Track]) -> Track | None:
    fitting = list(found)
    return fitting[0] if len(fitting) == 1 else None
