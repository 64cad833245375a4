"""Take in what a Subsonic server holds, and give it the mixes and the saved playlists."""

import json
from collections import Counter
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import filelock
import platformdirs

from ..errors import SoundalikeError
from ..settings import DEFAULT_LISTENER
from ..sources.server import FetchedPlaylist, ServerPlaylists, ServerPlays
from ..store import songs
from ..store.cache import digest
from ..store.database import Database
from ..store.plays import Plays
from ..store.songs import Link, ServerList, Songs
from ..subsonic import listing, publishing
from ..subsonic.client import Client
from ..subsonic.listing import Playlist, Song
from ..subsonic.matching import matches
from ..subsonic.publishing import Published
from .mixes import Mix

PROBES = 3
LONGEST_WAIT_SECONDS = 300
MIX_PREFIX = "Soundalike: "
FROM_A_FILE = "Auto-imported from"  # How Navidrome's comment begins. The file may be a mix of ours.


class Pulled(NamedTuple):
    songs: int
    unmatched: list[str]
    """The artist and title of each song that is no track of the library."""
    playlists: int
    listened: int
    """How many tracks have plays, a rating or a star."""


class Synced(NamedTuple):
    pulled: Pulled
    published: Published | None = None


@contextmanager
def signed_in(db: Database) -> Generator[Client]:
    """Two syncs at once would each create the same playlists, so one waits for the other."""
    if not db.settings.subsonic and db.listener != DEFAULT_LISTENER:
        raise SoundalikeError(f"set soundalike.listeners.{db.listener}.subsonic first")
    if not db.settings.subsonic:
        raise SoundalikeError("set the url, user and password of soundalike.subsonic first")
    lock = platformdirs.user_cache_path("soundalike") / f"sync-{digest([bytes(db.lib.path)])}.lock"
    try:
        with filelock.FileLock(lock, timeout=LONGEST_WAIT_SECONDS):
            yield Client.signed_in(db.settings.subsonic)
    except filelock.Timeout as error:
        raise SoundalikeError("another sync is still running: try again later") from error


def pull(db: Database, client: Client) -> Pulled:
    """Nothing is stored until all of it has been read."""
    listed, playlists, before = (
        listing.songs(client),
        listing.playlists(client),
        songs.every_link(db),
    )
    # A list may be cut short, so the server is asked about some of what seems to have gone.
    # Another listener may see fewer songs, and so uses the default one's links as they are.
    is_default = db.listener == DEFAULT_LISTENER
    if not (is_default or before):
        raise SoundalikeError("run `beet soundalike sync` with no --listener first")
    lost_songs = [link for link in before.values() if is_default and link.id not in listed][:PROBES]
    if any(listing.finds_song(client, link.id, link.title) for link in lost_songs):
        raise client.failure("lists only some of its songs: try again")
    lost_lists = sorted(songs.playlist_ids(db) - {one.id for one in playlists})[:PROBES]
    if any(listing.has_playlist(client, one) for one in lost_lists):
        raise client.failure("lists only some of its playlists: try again")

    chosen = [listing.playlist(client, one.id) for one in playlists if _is_chosen(client, one)]
    links = {link.id: link for link in _links(db, listed)} if is_default else before
    listened = {i: plays for i in listed if i in links and (plays := listed[i].plays()) != Plays()}
    changed = [link for link in links.values() if link != before.get(link.id)]
    songs.replace(db, changed, before.keys() - links.keys(), list(_lists(chosen, listened, links)))
    labels = [song.label for song in listed.values() if song.id not in links]
    return Pulled(len(listed), labels, len(chosen), len(listened))


def publish(
    db: Database, client: Client, saved: Mapping[str, list[int]], mixes: Sequence[Mix] | None
) -> Published:
    """`saved` has item ids by name. Without `mixes`, those on the server stay as they are."""
    lists = {MIX_PREFIX + mix.name: mix.tracks.ids for mix in mixes or ()} | dict(saved)
    links = Songs(db).of_items({i for ids in lists.values() for i in ids})
    wanted = {
        name: entries
        for name, ids in lists.items()
        if (entries := [(links[i].id, links[i].title) for i in ids if i in links])
    }
    return publishing.publish(
        db, client, wanted, is_kept=lambda name: mixes is None and name.startswith(MIX_PREFIX)
    )


def _lists(
    chosen: Sequence[Playlist], listened: Mapping[str, Plays], links: Mapping[str, Link]
) -> Iterator[ServerList]:
    def stored(name: str, kind: str, key: str, contents: object, ids: Iterable[str]) -> ServerList:
        """The stamp also changes when a song becomes another item."""
        text, items = json.dumps(contents), [(links[i].item_id, links[i].added) for i in ids]
        stamp = digest([key.encode(), text.encode(), json.dumps(items).encode()])
        return ServerList(name.encode(), kind, key, stamp, text)

    if listened:
        yield stored("server plays", ServerPlays.name, "", listened, listened)
    names = Counter(one.name for one in chosen)
    for one in chosen:
        name = f"server playlist {one.name}" + (f" ({one.id})" if names[one.name] > 1 else "")
        ids = [song.id for song in one.songs if song.id in links]
        unmatched = [song.label for song in one.songs if song.id not in links]
        yield stored(
            name, ServerPlaylists.name, one.id, FetchedPlaylist(one.name, ids, unmatched), ids
        )


def _is_chosen(client: Client, playlist: Playlist) -> bool:
    """Whether the user picked its songs. A smart playlist is read-only."""
    is_file = (playlist.comment or "").startswith(FROM_A_FILE)
    is_made = playlist.readonly or is_file or publishing.is_marked(playlist)
    return listing.is_users(client, playlist) and not is_made


def _links(db: Database, listed: Mapping[str, Song]) -> Iterator[Link]:
    for song, item, evidence in matches(songs.every_item(db), listed.values()):
        own = song.title, song.artist, song.artist_id, song.album_id, song.parent
        yield Link(song.id, item.id, item.added, evidence, *(text or "" for text in own))
