"""Items as light rows, for lists too long to build beets' Items for."""

import json
import os
from collections.abc import Iterable
from typing import NamedTuple

from ..errors import NotFoundError
from ..phrases import shown
from ..playlists.editing import Song
from .database import IN_LIST, LINKED, Database, as_text, id_list


class Listing(NamedTuple):
    id: int
    title: str
    artist: str
    album: str
    format: str
    album_id: int | None
    year: int
    number: int
    length: float
    stored_path: bytes
    added: float
    analysis_id: int | None
    audio_key: bytes

    @property
    def shown_title(self) -> str:
        return self.title or shown(os.path.basename(self.stored_path))

    @property
    def label(self) -> str:
        return " - ".join(filter(None, [self.artist, self.title])) or self.shown_title

    def song(self) -> Song:
        return Song(
            self.label, self.length, "", self.stored_path, self.id, self.added, self.audio_key
        )


def with_ids(db: Database, ids: Iterable[int]) -> dict[int, Listing]:
    return {one.id: one for one in _select(db, f"items.id {IN_LIST}", id_list(ids))}


def required(db: Database, ids: Iterable[int]) -> list[Listing]:
    """Return the listings in the order of `ids`, without repeats."""
    wanted = list(dict.fromkeys(ids))
    found = with_ids(db, wanted)
    if gone := [i for i in wanted if i not in found]:
        raise NotFoundError(f"the library has no track with the id {gone[0]}")
    return [found[i] for i in wanted]


def with_audio(db: Database, audio_key: bytes) -> list[Listing]:
    return _select(db, "audio_key = ?", audio_key)


def named(db: Database, names: Iterable[str]) -> list[Listing]:
    """Those that have one of these as their artist or their title, in any ASCII case."""
    listed = "(SELECT value FROM json_each(?2))"
    where = f"artist COLLATE NOCASE IN {listed} OR title COLLATE NOCASE IN {listed}"
    return _select(db, where, json.dumps(list(names)))


def added_at(db: Database, times: Iterable[float]) -> list[Listing]:
    # Whole seconds, as SQLite may read a JSON fraction as a neighbouring float.
    return _select(db, f"CAST(items.added AS INTEGER) {IN_LIST}", id_list(map(int, times)))


def _select(db: Database, where: str, value: str | bytes) -> list[Listing]:
    rows = db.rows(
        f"""SELECT items.id, {as_text("title", "artist", "album", "format")}, album_id,
                coalesce(year, 0), coalesce(track, 0), coalesce(length, 0),
                CAST(coalesce(items.path, '') AS BLOB), coalesce(items.added, 0),
                analysis_id, coalesce(audio_key, x'')
            FROM items LEFT JOIN soundalike_files f ON {LINKED}
            LEFT JOIN soundalike_analyses a ON a.id = analysis_id
            WHERE {where} ORDER BY items.id""",
        db.version,
        value,
    )
    return list(map(Listing._make, rows))
