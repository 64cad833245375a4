"""Read a server's songs and playlists."""

from contextlib import suppress
from datetime import timezone

import msgspec
from dateutil.parser import isoparse

from ..errors import RefusalError
from ..store.plays import Plays
from .client import Client

ONLY_SONGS = {"artistCount": 0, "albumCount": 0, "songCount": 500}  # Some give no more.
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
    offset = 0
    while page := client.get(
        "search3", "searchResult3", _Songs, query="", songOffset=offset, **ONLY_SONGS
    ).song:
        offset += len(page)
        if offset > MOST_SONGS or all(song.id in found for song in page):
            raise client.failure("lists songs without end")
        found |= {song.id: song for song in page}
    if not found:
        raise client.failure("lists no songs: try again once it has scanned its music")
    return found


def finds_song(client: Client, song_id: str, title: str) -> bool:
    """`getSong` would not do, as Navidrome answers it for deleted files too."""
    found = client.get("search3", "searchResult3", _Songs, query=title, **ONLY_SONGS).song
    return any(song.id == song_id for song in found or ())


def playlists(client: Client) -> list[Playlist]:
    """Without their songs. Other users' public ones are among them."""
    return client.get("getPlaylists", "playlists", _Playlists).playlist or []


def is_users(client: Client, playlist: Playlist) -> bool:
    return not playlist.owner or playlist.owner.casefold() == client.credentials["u"].casefold()


def playlist(client: Client, playlist_id: str) -> Playlist:
    return client.get("getPlaylist", "playlist", Playlist, id=playlist_id)


def has_playlist(client: Client, playlist_id: str) -> bool:
    try:
        playlist(client, playlist_id)
    except RefusalError:
        return False
    return True
