"""Keep this plugin's playlists on a server, and leave all others alone.

A playlist's comment holds a digest of its name and titles, so any edit shows. The ids of
songs would not do for that, as a server may renew them.
"""

import json
from collections.abc import Callable, Mapping
from typing import NamedTuple

from ..store.cache import digest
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
    """Names that are taken by a playlist which the user has made or edited."""


def is_ours(playlist: Playlist) -> bool:
    return MARK in (playlist.comment or "") or playlist.name == BLANK


def publish(
    client: Client, wanted: Mapping[str, list[str]], is_kept: Callable[[str], bool]
) -> Published:
    """Take song ids by name. Our other playlists are removed, unless edited or `is_kept`."""
    listed = listing.playlists(client)
    ours = listing.with_songs(client, list(filter(is_ours, listed)))
    spare = {one.id: one for one in ours if _is_unedited(one) and not is_kept(one.name)}
    taken = {one.name for one in listed if one.id not in spare}
    done = Published([], [], [name for name in wanted if name in taken])
    for name, song_ids in wanted.items():
        if name not in taken:
            same = next((one for one in spare.values() if one.name == name), None)
            playlist = spare.pop(same.id) if same else _new(client, {one.id for one in listed})
            if [song.id for song in playlist.songs] != song_ids or playlist.comment == MARK:
                _fill(client, playlist, name, song_ids)
                done.written.append(name)
    for playlist in spare.values():
        client.call("deletePlaylist", id=playlist.id)
        done.removed.append(playlist.name)
    return done


def _is_unedited(playlist: Playlist) -> bool:
    """One that has no digest yet was being written when a sync was cut off."""
    if playlist.name == BLANK:
        return not playlist.songs
    return playlist.comment in {_comment(playlist), MARK}


def _comment(playlist: Playlist) -> str:
    contents = json.dumps([playlist.name, *(song.title for song in playlist.songs)])
    return f"{MARK} {digest([contents.encode()])}"


def _new(client: Client, earlier: set[str]) -> Playlist:
    client.call("createPlaylist", name=BLANK)
    for one in listing.playlists(client):
        if one.name == BLANK and one.id not in earlier:
            return one
    raise client.failure("does not list a playlist that it was asked to create")


def _fill(client: Client, playlist: Playlist, name: str, song_ids: list[str]) -> None:
    """It keeps its id, so apps that have pinned it follow. The server may tidy what it is sent."""
    client.call(
        "updatePlaylist",
        playlistId=playlist.id,
        name=name,
        comment=MARK,
        songIdToAdd=song_ids,
        songIndexToRemove=range(len(playlist.songs)),
    )
    (stored,) = listing.with_songs(client, [playlist])
    client.call("updatePlaylist", playlistId=playlist.id, name=name, comment=_comment(stored))
