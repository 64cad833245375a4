"""Find a saved playlist's songs in the library as it is now."""

from collections import defaultdict
from functools import partial
from pathlib import Path
from typing import NamedTuple

import msgspec

from ...playlists import Entry
from ...playlists.editing import Member, Song
from ...playlists.matching import LENGTH_TOLERANCE
from ...playlists.paths import PathStyle
from .. import listings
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
    """Find each song, and bring up to date those that are found for certain."""
    members = [member for member in playlist.contents.members if not member.removed_at]
    found: dict[int, Listing] = {}
    outdated = False
    for search in _by_id, _by_date, _by_audio, partial(_as_an_entry, finder, playlist.file):
        if not (lost := [member for member in members if member.key not in found]):
            break
        for member, listing in zip(lost, search(db, [m.song for m in lost]), strict=True):
            if listing and _is(member.song, listing):
                audio_key = listing.audio_key or member.song.audio_key
                song = msgspec.structs.replace(listing.song(), audio_key=audio_key)
                outdated |= song != member.song
                found[member.key], member.song = listing, song
            elif listing and search is not _by_id and _can_stand_in(member.song, listing):
                found[member.key] = listing  # Only until the song itself is back.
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
    if song.audio_key and listing.audio_key:
        same_audio = song.audio_key == listing.audio_key
    else:
        same_audio = song.seconds == listing.length
    same_content = same_audio or song.label == listing.label
    signs = same_content, song.path == listing.stored_path, song.added == listing.added
    return sum(signs) >= 2 or not song.path


def _can_stand_in(song: Song, listing: Listing) -> bool:
    same_length = abs(song.seconds - listing.length) < LENGTH_TOLERANCE
    return song.audio_key == listing.audio_key != b"" or (
        same_length and song.label == listing.label
    )


def _by_id(db: Database, songs: list[Song]) -> list[Listing | None]:
    by_id = listings.with_ids(db, (song.item_id for song in songs if song.path))
    return [by_id.get(song.item_id) if song.path else None for song in songs]


def _by_date(db: Database, songs: list[Song]) -> list[Listing | None]:
    """A re-import gives a track a new id, but keeps the date on which it was added."""
    dates, by_date = [song.added for song in songs if song.path], defaultdict(list)
    for listing in listings.added_at(db, dates) if dates else []:
        by_date[listing.added, listing.length].append(listing)
    fitting = (by_date[song.added, song.seconds] if song.path else [] for song in songs)
    return [found[0] if len(found) == 1 else None for found in fitting]


def _by_audio(db: Database, songs: list[Song]) -> list[Listing | None]:
    def best_copy(song: Song) -> Listing | None:
        copies = listings.with_audio(db, song.audio_key) if song.audio_key else []
        return max(copies, key=lambda c: (_is(song, c), c.label == song.label), default=None)

    return list(map(best_copy, songs))


def _as_an_entry(
    finder: Finder, playlist: Path | None, db: Database, songs: list[Song]
) -> list[Listing | None]:
    return finder.listings(playlist, [entry_of(db, song) for song in songs])
