"""Find a saved playlist's songs in the library as it is now."""

import os
from collections import defaultdict
from typing import NamedTuple

import msgspec

from ...playlists import Entry
from ...playlists.editing import Member, Song
from .. import listings
from ..database import Database
from ..listings import Listing
from ..playlists import Finder
from . import store
from .store import Playlist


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
    by_id = listings.with_ids(db, (member.song.item_id for member in members))
    found = {}
    for member in members:
        listing = by_id.get(member.song.item_id)
        if listing and _is_same_item(member.song, listing):
            found[member.key] = listing
        elif copy := _with_same_audio(db, member.song):
            found[member.key] = copy
    found |= _reimported(db, [m for m in members if m.key not in found and m.song.added])
    found |= _matched(db, playlist, [m for m in members if m.key not in found], finder)

    outdated = False
    for member in members:
        # A track that merely stands in for the song gives way when that is back.
        if (listing := found.get(member.key)) and not _stands_in(member.song, listing):
            audio_key = listing.audio_key or member.song.audio_key
            song = msgspec.structs.replace(listing.song(), audio_key=audio_key)
            outdated |= song != member.song
            member.song = song
    return Opened(playlist, found, outdated)


def entry_of(db: Database, song: Song) -> Entry:
    location = os.fsdecode(os.path.join(db.lib.directory, song.path)) if song.path else ""
    return Entry(location or song.location, song.label, song.seconds or None)


def _is_same_item(song: Song, listing: Listing) -> bool:
    """beets reuses ids, and `importadded` can give a whole album one date."""
    if (song.item_id, song.added) != (listing.id, listing.added):
        return False
    if song.path == listing.stored_path or song.label == listing.label:
        return True
    if song.audio_key and listing.audio_key:
        return song.audio_key == listing.audio_key
    return song.seconds == listing.length


def _stands_in(song: Song, listing: Listing) -> bool:
    same_audio = bool(song.audio_key) and song.audio_key == listing.audio_key
    same_file = song.path in {b"", listing.stored_path}
    return not (same_audio or same_file or song.added == listing.added)


def _with_same_audio(db: Database, song: Song) -> Listing | None:
    copies = listings.with_audio(db, song.audio_key) if song.audio_key else []
    return max(
        copies, key=lambda c: (c.stored_path == song.path, c.label == song.label), default=None
    )


def _reimported(db: Database, members: list[Member]) -> dict[int, Listing]:
    """A re-import gives a track a new id, but keeps the date on which it was added."""
    by_date = defaultdict(list)
    for listing in listings.added_at(db, (m.song.added for m in members)) if members else []:
        by_date[listing.added, listing.length].append(listing)
    return {
        member.key: fitting[0]
        for member in members
        if len(fitting := by_date[member.song.added, member.song.seconds]) == 1
        and not _is_another_song(member.song, fitting[0])
    }


def _matched(
    db: Database, playlist: Playlist, members: list[Member], finder: Finder
) -> dict[int, Listing]:
    tracks = finder.match(playlist.file, [entry_of(db, member.song) for member in members])
    by_id = listings.with_ids(db, (track.id for track in tracks if track))
    return {
        member.key: listing
        for member, track in zip(members, tracks, strict=True)
        if track
        and (listing := by_id.get(track.id))
        and entry_of(db, listing.song()).location == track.path  # The finder may be old.
        and not _is_another_song(member.song, listing)
    }


def _is_another_song(song: Song, listing: Listing) -> bool:
    """Whether another track has taken the song's path."""
    if not song.path or song.label == listing.label:
        return False
    if song.audio_key and listing.audio_key:
        return song.audio_key != listing.audio_key
    return abs(song.seconds - listing.length) > 1
