"""Read a server's songs and playlists."""

from contextlib import suppress
from datetime import timezone

import msgspec
from dateutil.parser import isoparse

from ..errors import RefusalError
from ..store.plays import Plays
from .client import Client, several_at_once

PAGE = 500  # Some servers give no more.
MOST_SONGS = 2_000_000
STARS = 5


class Song(msgspec.Struct, rename="camel", gc=False):
    id: str
    title: str = ""
    artist: str | None = None
    album: str | None = None
    track: int | None = None
    disc_number: int | None = None
    duration: float | None = None
    size: int | None = None
    path: str | None = None
    music_brainz_id: str | None = None
    parent: str | None = None
    album_id: str | None = None
    artist_id: str | None = None
    play_count: int | None = None
    played: str | None = None
    user_rating: float | None = None
    starred: str | None = None

    @property
    def label(self) -> str:
        return " - ".join(filter(None, [self.artist, self.title]))

    def plays(self) -> Plays:
        last_played = 0.0
        with suppress(ValueError, OverflowError):
            moment = isoparse(self.played) if self.played else None
            if moment:
                last_played = moment.replace(tzinfo=moment.tzinfo or timezone.utc).timestamp()
        rating = min(self.user_rating / STARS, 1) if self.user_rating else None
        return Plays(self.play_count or 0, 0, max(last_played, 0), 1 if self.starred else rating)


class Playlist(msgspec.Struct):
    id: str
    name: str
    comment: str | None = None
    owner: str | None = None
    readonly: bool = False
    entry: list[Song] | None = None

    @property
    def songs(self) -> list[Song]:
        return self.entry or []


class _Songs(msgspec.Struct):
    song: list[Song] | None = None


class _Playlists(msgspec.Struct):
    playlist: list[Playlist] | None = None


def songs(client: Client) -> dict[str, Song]:
    """Every song that the user may see, by id."""
    found: dict[str, Song] = {}
    offset, only_songs = 0, {"query": "", "artistCount": 0, "albumCount": 0, "songCount": PAGE}
    while page := client.get(
        "search3", "searchResult3", _Songs, songOffset=offset, **only_songs
    ).song:
        offset += len(page)
        if offset > MOST_SONGS or all(song.id in found for song in page):
            raise client.failure("lists songs without end")
        found |= {song.id: song for song in page}
    if not found:
        raise client.failure("lists no songs: try again once it has scanned its music")
    return found


def has_song(client: Client, song_id: str) -> bool:
    try:
        client.get("getSong", "song", Song, id=song_id)
    except RefusalError:
        return False
    return True


def playlists(client: Client) -> list[Playlist]:
    """The user's own, without their songs. Other users' public ones are listed too."""
    user = client.credentials["u"].casefold()
    listed = client.get("getPlaylists", "playlists", _Playlists).playlist or []
    return [one for one in listed if (one.owner or user).casefold() == user]


def with_songs(client: Client, some: list[Playlist]) -> list[Playlist]:
    return several_at_once(
        lambda one: client.get("getPlaylist", "playlist", Playlist, id=one.id), some
    )
