"""Find a saved playlist's songs in the library as it is now."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import msgspec

from ...audio.fingerprint import CLOSE_DIFFERENCE, COPY_DIFFERENCE, difference
from ...names.spelling import plain, resemble
from ...names.titles import parse_title
from ...playlists import Entry
from ...playlists.editing import Member, Song
from ...playlists.lookup import LENGTH_TOLERANCE
from ...playlists.paths import PathStyle
from .. import analyses, listings, old_keys
from ..database import Database
from ..finder import Finder
from ..listings import Listing
from ..playlists import Slot
from . import store
from .store import Playlist

WHOLE_PATHS = PathStyle()


class Opened(NamedTuple):
    playlist: Playlist
    found: dict[int, Listing]
    """By the member's key."""
    outdated: bool
    """Whether songs have moved, or were retagged or analysed, since it was stored."""

    def ids(self, members: list[Member]) -> list[int]:
        return [self.found[member.key].id for member in members if member.key in self.found]


def open_playlist(db: Database, playlist_id: int, finder: Finder) -> Opened:
    return find_songs(db, store.load(db, playlist_id), finder)


def find_songs(db: Database, playlist: Playlist, finder: Finder) -> Opened:
    """Find each song. A member adopts the track that it finds, to follow it from then on."""
    members = [member for member in playlist.contents.members if not member.removed_at]
    found: dict[int, Listing] = {}
    outdated = False
    as_an_entry = partial(_as_an_entry, finder, playlist.file)
    for search in _by_id, _by_date, _by_audio, as_an_entry, _by_sound:
        if not (lost := [member for member in members if member.key not in found]):
            break
        for member, listing in zip(lost, search(db, [m.song for m in lost]), strict=True):
            if listing:
                audio_key = listing.audio_key or member.song.audio_key
                song = msgspec.structs.replace(listing.song(), audio_key=audio_key)
                outdated |= song != member.song
                found[member.key], member.song = listing, song
    return Opened(playlist, found, outdated)


def slots_of(db: Database, opened: Opened, style: PathStyle = WHOLE_PATHS) -> list[Slot]:
    """`style` spells the last known path of a song that is gone."""
    slots: list[Slot] = []
    for member in opened.playlist.contents.entries():
        entry = entry_of(db, member.song)._replace(suggested=member.suggested)
        if member.key in opened.found:
            slots.append((opened.found[member.key].id, member.suggested))
        else:
            location = style.spell(entry.location) if member.song.path else entry.location
            slots.append(entry._replace(location=location))
    return slots


def entry_of(db: Database, song: Song) -> Entry:
    location = str(db.file_at(song.path)) if song.path else song.location
    return Entry(location, song.label, song.seconds or None)


def _is(song: Song, listing: Listing) -> bool:
    """beets reuses ids and paths, and `importadded` can give a whole album one date."""
    same_path, same_date = song.path == listing.stored_path, song.added == listing.added
    if song.audio_key and listing.audio_key:
        same_audio = song.audio_key == listing.audio_key
    else:
        same_audio = song.seconds == listing.length
    if same_date and song.item_id == listing.id and _as_long(song, listing):
        return True
    return sum([same_audio or song.label == listing.label, same_path, same_date]) >= 2


def _as_long(song: Song, listing: Listing) -> bool:
    return abs(song.seconds - listing.length) < LENGTH_TOLERANCE


def _by_id(db: Database, songs: list[Song]) -> list[Listing | None]:
    by_id = listings.with_ids(db, (song.item_id for song in songs if song.path))
    found = ((song, by_id.get(song.item_id) if song.path else None) for song in songs)
    return [listing if listing and _is(song, listing) else None for song, listing in found]


def _by_date(db: Database, songs: list[Song]) -> list[Listing | None]:
    """A re-import gives a track a new id, but keeps the date on which it was added."""
    dates, by_date = [song.added for song in songs if song.path], defaultdict(list)
    for listing in listings.added_at(db, dates) if dates else []:
        by_date[listing.added, listing.length].append(listing)
    return [
        _only(one for one in by_date[song.added, song.seconds] if song.path and _is(song, one))
        for song in songs
    ]


def _by_audio(db: Database, songs: list[Song]) -> list[Listing | None]:
    def best_copy(song: Song, key: bytes) -> Listing | None:
        copies = listings.with_audio(db, key) if key else []
        return max(copies, key=lambda c: (_is(song, c), c.label == song.label), default=None)

    return list(map(best_copy, songs, _keys_of(db, songs)))


def _as_an_entry(
    finder: Finder, playlist: Path | None, db: Database, songs: list[Song]
) -> list[Listing | None]:
    """A song that was once found is known too well to make do with a like path or name."""

    def fits(song: Song, listing: Listing) -> bool:
        same_name = plain(song.label) == plain(listing.label) and _as_long(song, listing)
        return not song.path or same_name or _is(song, listing)

    found = finder.listings(playlist, [entry_of(db, song) for song in songs])
    return [one if one and fits(s, one) else None for s, one in zip(songs, found, strict=True)]


def _by_sound(db: Database, songs: list[Song]) -> list[Listing | None]:
    """Another encoding of the song, whose artist or title may have been corrected."""
    keys = _keys_of(db, songs)
    names = [
        song.label.split(" - ", 1) if key else [] for song, key in zip(songs, keys, strict=True)
    ]
    by_name = defaultdict(set)
    for listing in listings.named(db, chain(*names)) if any(names) else []:
        for name in listing.artist, listing.title:
            by_name[name.casefold()].add(listing)
    fingerprint = cache(partial(analyses.fingerprint, db))

    def encodes(song: Song, key: bytes, listing: Listing) -> bool:
        ours, theirs = parse_title(song.label.split(" - ", 1)[-1]), parse_title(listing.title)
        if not (ours.is_same_performance(theirs) and resemble(ours.song, theirs.song)):
            return False
        most = COPY_DIFFERENCE if ours.may_be(theirs) else CLOSE_DIFFERENCE
        return difference(fingerprint(key), fingerprint(listing.audio_key)) < most

    def encoding_of(song: Song, key: bytes, names: list[str]) -> Listing | None:
        near = {one for name in names for one in by_name[name.casefold()] if _as_long(song, one)}
        return _only(one for one in near if encodes(song, key, one))

    return list(map(encoding_of, songs, keys, names))


def _keys_of(db: Database, songs: list[Song]) -> list[bytes]:
    renewed = old_keys.successors(db, (song.audio_key for song in songs if song.audio_key))
    return [renewed.get(song.audio_key, song.audio_key) for song in songs]


def _only(found: Iterable[Listing]) -> Listing | None:
    fitting = list(found)
    return fitting[0] if len(fitting) == 1 else None
