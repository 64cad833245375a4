"""Take in what a Subsonic server holds, and give it the mixes and the saved playlists."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ..errors import SoundalikeError
from ..sources.server import ServerPlaylists, ServerPlays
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


def sign_in(db: Database) -> Client:
    if not db.settings.subsonic:
        raise SoundalikeError("set the url, user and password of soundalike.subsonic first")
    return Client.signed_in(db.settings.subsonic)


def pull(db: Database, client: Client) -> Pulled:
    """Nothing is stored until all of it has been read."""
    listed, before = listing.songs(client), songs.every_link(db)
    if (lost := max(before.keys() - listed.keys(), default="")) and listing.has_song(client, lost):
        raise client.failure("lists only some of its songs: try again")
    chosen = listing.with_songs(client, list(filter(_is_chosen, listing.playlists(client))))
    links = {link.id: link for link in _links(db, listed)}
    listened = {i: plays for i in links if (plays := listed[i].plays()) != Plays()}

    def stored(name: str, kind: str, contents: object, song_ids: Sequence[str]) -> ServerList:
        text, items = json.dumps(contents), json.dumps([links[i][:3] for i in song_ids])
        return ServerList(name.encode(), kind, digest([text.encode(), items.encode()]), text)

    lists = [stored("server plays", ServerPlays.name, listened, list(listened))] if listened else []
    names = Counter(one.name for one in chosen)
    for one in chosen:
        name = f"server playlist {one.name}" + (f" ({one.id})" if names[one.name] > 1 else "")
        ids = [song.id for song in one.songs if song.id in links]
        unmatched = [song.label for song in one.songs if song.id not in links]
        lists.append(stored(name, ServerPlaylists.name, [one.name, ids, unmatched], ids))
    changed = [link for link in links.values() if link != before.get(link.id)]
    songs.replace(db, changed, before.keys() - links.keys(), lists)
    labels = [song.label for song in listed.values() if song.id not in links]
    return Pulled(len(listed), labels, len(chosen), len(listened))


def publish(
    db: Database, client: Client, saved: Mapping[str, list[int]], mixes: Sequence[Mix] | None
) -> Published:
    """`saved` has item ids by name. Without `mixes`, those on the server stay as they are."""
    lists = {MIX_PREFIX + mix.name: mix.tracks.ids for mix in mixes or ()} | dict(saved)
    links = Songs(db).of_items({i for ids in lists.values() for i in ids})
    wanted = {name: [links[i].id for i in ids if i in links] for name, ids in lists.items()}
    return publishing.publish(
        client,
        {name: song_ids for name, song_ids in wanted.items() if song_ids},
        is_kept=lambda name: mixes is None and name.startswith(MIX_PREFIX),
    )


def _is_chosen(playlist: Playlist) -> bool:
    """Whether the user picked its songs. A smart playlist is read-only."""
    is_file = (playlist.comment or "").startswith(FROM_A_FILE)
    return not (playlist.readonly or is_file or publishing.is_ours(playlist))


def _links(db: Database, listed: Mapping[str, Song]) -> Iterator[Link]:
    for song, item, evidence in matches(songs.every_item(db), listed.values()):
        own = song.title, song.artist, song.artist_id, song.album_id, song.parent
        yield Link(song.id, item.id, item.added, evidence, *(text or "" for text in own))
