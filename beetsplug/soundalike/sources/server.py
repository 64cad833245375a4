"""Learn from what `sync` has fetched of a Subsonic server. No query waits for that server."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from ..errors import UnreadableError
from ..store import songs
from ..store.database import Database
from ..store.plays import Plays
from ..store.songs import Songs
from ..store.sources import Source
from . import Found, Reading

if TYPE_CHECKING:
    from ..playlists.matching import Matcher


class FetchedPlaylist(NamedTuple):
    title: str
    song_ids: list[str]
    unmatched: list[str]


class _Fetched:
    name: str

    def roots(self, db: Database) -> Sequence[Path]:
        return []

    def find(self, db: Database, known: Sequence[Source], *, thorough: bool) -> Iterator[Found]:
        if db.settings.subsonic:
            yield from (Found(name, stamp) for name, stamp in songs.stamps(db, self.name))


class ServerPlaylists(_Fetched):
    name, entries = "server", "entries"

    def read(self, db: Database, name: bytes, matcher: "Matcher") -> Reading:
        title, song_ids, unmatched = FetchedPlaylist._make(_contents(db, name))
        ids = list(_item_ids(db, song_ids).values())
        return Reading(title, len(song_ids) + len(unmatched), [(ids, 1)], unmatched)


class ServerPlays(_Fetched):
    name, entries = "server plays", "songs"

    def read(self, db: Database, name: bytes, matcher: "Matcher") -> Reading:
        by_song = _contents(db, name)
        plays = {item: Plays(*by_song[song]) for song, item in _item_ids(db, by_song).items()}
        return Reading("Plays and ratings on the server", len(by_song), plays=plays)


def _contents(db: Database, name: bytes) -> Any:
    if (text := songs.contents(db, name)) is None:
        raise UnreadableError("a sync has just removed it")
    return json.loads(text)


def _item_ids(db: Database, song_ids: Iterable[str]) -> dict[str, int]:
    return {link.id: link.item_id for link in Songs(db).having("id", song_ids)}
