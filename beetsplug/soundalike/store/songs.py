"""What a Subsonic server held at the last sync: its songs, as items, and the user's lists."""

import json
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..phrases import shown
from . import tracks
from .database import IN_LIST, Database, id_list

LINKED = """soundalike_songs s CROSS JOIN items
    ON items.id = item_id AND coalesce(items.added, 0) = s.added"""


class Local(NamedTuple):
    """What an item is recognised by."""

    id: int
    added: float
    title: str
    artist: str
    album: str
    disc: int
    number: int
    length: float
    recording_id: str
    analysis_id: int | None
    size: int | None
    path: str
    """As in beets' table, which is mostly relative to the music folder."""


class Link(NamedTuple):
    """A song of the server that is an item of the library. All but the item's are its own ids."""

    id: str
    item_id: int
    added: float
    """The item's. beets gives the id of a removed item to another."""
    evidence: int
    title: str
    artist: str
    artist_id: str
    album_id: str
    parent: str


class ServerList(NamedTuple):
    name: bytes
    kind: str
    id: str
    """A playlist's, on the server."""
    stamp: str
    contents: str
    """JSON, which the kind of source reads."""


class Songs:
    def __init__(self, db: Database) -> None:
        self._db = db

    def having(self, field: str, values: Iterable[str]) -> list[Link]:
        """Those with one of these values in a field of `Link`."""
        return self._links(f"s.{field} {IN_LIST}", json.dumps(list(values)))

    def of_items(self, item_ids: Iterable[int]) -> dict[int, Link]:
        """If the server has several copies of an item, the surest."""
        return {link.item_id: link for link in self._links(f"item_id {IN_LIST}", id_list(item_ids))}

    def item_ids(self) -> list[int]:
        return self._db.integers(f"SELECT item_id AS id FROM {LINKED}")

    def _links(self, where: str, value: str) -> list[Link]:
        rows = self._db.rows(f"SELECT s.* FROM {LINKED} WHERE {where} ORDER BY evidence", value)
        return list(map(Link._make, rows))


def every_item(db: Database) -> list[Local]:
    columns = [tracks.COLUMNS[name] for name in (*Local._fields[:-2], "stored_path")]
    rows = db.rows(
        f"""SELECT size, {", ".join(columns)} FROM items
            LEFT JOIN soundalike_files f ON {db.link}
            LEFT JOIN soundalike_analyses a ON a.id = analysis_id"""
    )
    return [Local._make((*values, size, shown(path))) for size, *values, path in rows]


def every_link(db: Database) -> dict[str, Link]:
    return {row[0]: Link._make(row) for row in db.rows("SELECT * FROM soundalike_songs")}


def stamps(db: Database, kind: str) -> list[tuple[bytes, str]]:
    rows = db.rows(f"SELECT name, stamp FROM {_lists(db)} AND kind = ?", kind)
    return list(map(tuple, rows))


def playlist_ids(db: Database) -> set[str]:
    return set(db.column(f"SELECT id FROM {_lists(db)} AND id != ''"))


def contents(db: Database, name: bytes) -> str | None:
    rows = db.column(f"SELECT contents FROM {_lists(db)} AND name = ?", name)
    return rows[0] if rows else None


def replace(
    db: Database, changed: Sequence[Link], gone: Iterable[str], lists: Sequence[ServerList]
) -> None:
    """Write only what differs, which keeps the library free in a sync that finds nothing new."""
    earlier = dict(map(tuple, db.rows(f"SELECT name, stamp FROM {_lists(db)}")))
    new_lists = [(db.listener, *one) for one in lists if earlier.pop(one.name, None) != one.stamp]
    with db.writing() as tx:
        tx.mutate_many("DELETE FROM soundalike_songs WHERE id = ?", [(i,) for i in gone])
        tx.mutate_many("REPLACE INTO soundalike_songs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", changed)
        for name in earlier:
            tx.mutate(f"DELETE FROM {_lists(db)} AND name = ?", [name])
        tx.mutate_many("REPLACE INTO soundalike_server_lists VALUES (?, ?, ?, ?, ?, ?)", new_lists)


def _lists(db: Database) -> str:
    return f"soundalike_server_lists WHERE {db.mine}"
