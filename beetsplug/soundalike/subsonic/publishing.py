"""Keep this library's playlists on a server, and leave all others alone.

The library remembers what it has published, so any edit shows. It notes new contents before it
sends them, so a sync that is cut off leaves nothing that looks edited.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from ..store import published
from ..store.database import Database
from ..store.published import Entry
from ..store.songs import Songs
from . import listing
from .client import Client
from .listing import Playlist

MARK = "Made by beets-soundalike, which leaves it alone once you edit it."
# Not every server tells the id of a new playlist, so it is found by this name.
BLANK = "Soundalike is writing this"


class Published(NamedTuple):
    written: list[str]
    removed: list[str]
    blocked: list[str]
    """Names that are taken by a playlist which someone else has made or edited."""


def is_marked(playlist: Playlist) -> bool:
    """Whether this plugin made it, from any library."""
    return MARK in (playlist.comment or "") or playlist.name == BLANK


def publish(
    db: Database, client: Client, wanted: Mapping[str, list[Entry]], is_kept: Callable[[str], bool]
) -> Published:
    """Our other playlists are removed, unless they are edited or their name `is_kept`."""
    listed = [one for one in listing.playlists(client) if listing.is_users(client, one)]
    marked = [listing.playlist(client, one.id) for one in listed if is_marked(one)]
    spare = {one.id: one for one in marked if _is_unedited(db, one) and not is_kept(one.name)}
    taken = {one.name for one in listed if one.id not in spare}
    done = Published([], [], [name for name in wanted if name in taken])
    for name, entries in wanted.items():
        if name not in taken:
            same = next((one for one in spare.values() if one.name == name), None)
            playlist = spare.pop(same.id) if same else _new(client, {one.id for one in listed})
            if _entries(playlist) != entries:
                _fill(db, client, playlist, name, entries)
                done.written.append(name)
    for playlist in spare.values():
        client.call("deletePlaylist", id=playlist.id)
        if playlist.name not in wanted:
            published.forget(db, playlist.name)
        done.removed.append(playlist.name)
    return done


def _entries(playlist: Playlist) -> list[Entry]:
    return [(song.id, song.title) for song in playlist.songs]


def _is_unedited(db: Database, playlist: Playlist) -> bool:
    if playlist.name == BLANK:
        return not playlist.songs
    now = _entries(playlist)
    return any(_is_left_of(db, sent, now) for sent in published.under(db, playlist.name))


def _is_left_of(db: Database, sent: Sequence[Entry], now: Sequence[Entry]) -> bool:
    """A song may since have got a new id or a new title, or have left the server."""
    present = {link.id for link in Songs(db).having("id", (song_id for song_id, _ in sent))}
    place = 0
    for song_id, title in sent:
        if place < len(now) and (song_id == now[place][0] or title == now[place][1]):
            place += 1
        elif song_id in present:
            return False
    return place == len(now)


def _new(client: Client, earlier: set[str]) -> Playlist:
    client.call("createPlaylist", name=BLANK)
    for one in listing.playlists(client):
        if one.name == BLANK and one.id not in earlier and listing.is_users(client, one):
            return one
    raise client.failure("does not list a playlist that it was asked to create")


def _fill(
    db: Database, client: Client, playlist: Playlist, name: str, entries: list[Entry]
) -> None:
    """It keeps its id, so apps that have pinned it follow. The server may tidy what it is sent."""
    published.note(db, name, entries)
    client.call(
        "updatePlaylist",
        playlistId=playlist.id,
        name=name,
        comment=MARK,
        songIdToAdd=[song_id for song_id, _ in entries],
        songIndexToRemove=range(len(playlist.songs)),
    )
    stored = listing.playlist(client, playlist.id)
    published.note(db, stored.name, _entries(stored), only=True)
