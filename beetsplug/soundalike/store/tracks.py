"""Read tracks, and single tags of all tracks, from beets' table."""

import json
import os
import zlib
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from beets.dbcore.query import InQuery
from beets.library import Item

from ..errors import NotFoundError, using_library
from ..names.artists import Roster
from ..track import SEPARATOR, Track, values_of
from . import fields
from .database import IN_LIST, STORED_PATH, Database, as_text, id_list

ITEMS_A_QUERY = 500
ITEMS_A_READ = 10_000  # A long read would keep beets from writing.


def _joined(*columns: str) -> str:
    return f" || '{SEPARATOR}' || ".join(f"coalesce({column}, '')" for column in columns)


def _whole(column: str) -> str:
    return f"CAST(coalesce({column}, 0) AS INTEGER)"


# The SQL for the fields of `Track`, in their order.
COLUMNS = {
    "id": "items.id",
    "stored_path": STORED_PATH,
    "title": as_text("title"),
    "artist": as_text("artist"),
    "album": as_text("album"),
    "album_artist": as_text("albumartist"),
    # A compilation with no album artist is still one album.
    "album_owner": as_text("nullif(albumartist, ''), album_id, nullif(comp, 0)"),
    "listed_artists": as_text("artists"),
    "artist_ids": as_text("nullif(mb_artistids, ''), mb_artistid"),
    "credited_names": _joined("artist_credit", "artists_credit"),
    "sort_names": _joined("artist_sort", "artists_sort"),
    "composers": as_text("composers"),
    # The `parentwork` plugin names the whole work, where `work` may name one movement.
    "work": as_text(
        """(SELECT nullif(value, '') FROM item_attributes
            WHERE entity_id = items.id AND key = 'parentwork'), work"""
    ),
    "work_id": as_text("mb_workid"),
    "recording_id": as_text("mb_trackid"),
    "genres": as_text("genres"),
    "album_types": _joined("albumtype", "albumtypes"),
    "format": as_text("format"),
    "counted_name": "''",
    "album_id": "album_id",
    "year": _whole("year"),
    "first_year": _whole("nullif(original_year, 0), year"),
    "disc": _whole("disc"),
    "number": _whole("track"),
    "added": "coalesce(items.added, 0)",
    "length": "coalesce(nullif(length, 0), seconds, 0)",
    "analysis_id": "analysis_id",
    "audio_key": "coalesce(audio_key, x'')",
    "sound_seconds": "coalesce(seconds, 0)",
    "fingerprint": "coalesce(fingerprint, x'')",
    "tempo": fields.number_sql("tempo"),
    "key": as_text(fields.sql("key")),
    "energy": fields.number_sql("energy"),
    "sounds": as_text(fields.sql("sounds")),
}
CREDIT = ("artist", "listed_artists", "album_artist")
"""The fields that say who a track's artists are."""


def roster_of(db: Database) -> Roster:
    return Roster(partial(_credits, db))


def _credits(db: Database) -> Sequence[str]:
    credit = f"coalesce(nullif({as_text('artists')}, ''), {as_text('artist')})"
    (every,) = db.column(
        f"SELECT group_concat(credit, ?) FROM (SELECT DISTINCT {credit} AS credit FROM items)",
        SEPARATOR,
    )
    return values_of(every or "")


def by_id(db: Database, ids: Iterable[int], roster: Roster | None = None) -> dict[int, Track]:
    return {track.id: track for track in _find(db, f"items.id {IN_LIST}", id_list(ids), roster)}


def required(db: Database, ids: Iterable[int]) -> list[Track]:
    """Return the tracks in the order of `ids`, without repeats."""
    wanted = list(dict.fromkeys(ids))
    found = by_id(db, wanted)
    check_found(wanted, found)
    return [found[i] for i in wanted]


def check_found(wanted: Iterable[int], found: Iterable[int]) -> None:
    if gone := set(wanted).difference(found):
        raise NotFoundError(f"the library has no track with the id {min(gone)}")


def with_audio(db: Database, audio_key: bytes) -> list[Track]:
    return _find(db, "audio_key = ?", audio_key)


def named(db: Database, names: Iterable[str]) -> list[Track]:
    """Those that have one of these as their artist or their title, in any ASCII case."""
    listed = "(SELECT value FROM json_each(?1))"
    where = f"artist COLLATE NOCASE IN {listed} OR title COLLATE NOCASE IN {listed}"
    return _find(db, where, json.dumps(list(names)))


def added_at(db: Database, times: Iterable[float]) -> list[Track]:
    # Whole seconds, as SQLite may read a JSON fraction as a neighbouring float.
    return _find(db, f"CAST(items.added AS INTEGER) {IN_LIST}", id_list(map(int, times)))


def on_albums(db: Database, album_ids: Iterable[int]) -> list[Track]:
    return _find(db, f"album_id {IN_LIST}", id_list(album_ids))


def _find(db: Database, where: str, value: object, roster: Roster | None = None) -> list[Track]:
    roster = roster or roster_of(db)
    return [track_of(db, row, -1, roster) for row in select(db, where, [value])]


def select(db: Database, where: str, values: Sequence[object], **columns: str) -> list[Any]:
    """Return rows for `track_of`, by id. `columns` replace the usual SQL of some fields."""
    return db.rows(
        f"""SELECT {", ".join((COLUMNS | columns).values())}
            FROM items LEFT JOIN soundalike_files f ON {db.link}
            LEFT JOIN soundalike_analyses a ON a.id = analysis_id
            WHERE {where} ORDER BY items.id""",
        *values,
    )


def track_of(db: Database, row: Sequence[Any], model_row: int, roster: Roster) -> Track:
    return Track._make((*row, db.path_of(row[1]), model_row, roster))


def alike(
    db: Database, roster: Roster, *names: str, analysed: bool = False, each: str = "items.id"
) -> list[tuple[Track, list[int]]]:
    """Group the items by some fields, which is ten times quicker than reading every track.

    Return, for each group, a track with only those fields, and `each` of its members.
    """
    columns = ", ".join(COLUMNS[name] for name in names)
    tables = f"{db.linked} WHERE analysis_id" if analysed else "items"
    rows = db.rows(
        f"""SELECT json_group_array({each}), {columns} FROM {tables}
            GROUP BY {columns} ORDER BY max(items.id)"""
    )
    return [
        (Track(0, **dict(zip(names, values, strict=True)), roster=roster), json.loads(members))
        for members, *values in rows
    ]


def items(db: Database, ids: Sequence[int]) -> dict[int, Item]:
    batches = (ids[start : start + ITEMS_A_QUERY] for start in range(0, len(ids), ITEMS_A_QUERY))
    with using_library():
        return {item["id"]: item for some in batches for item in db.lib.items(InQuery("id", some))}


def count(db: Database) -> int:
    return int(db.column("SELECT count(*) FROM items")[0])


def share_below(db: Database, bitrate: int) -> float:
    """Of the analysed tracks."""
    share = f"SELECT total(bitrate BETWEEN 1 AND ?) / max(count(*), 1) FROM {db.linked}"
    return float(db.column(f"{share} WHERE analysis_id", bitrate)[0])


def paths(db: Database) -> dict[str, int]:
    """Each item's id, by its whole path."""
    # Only NUL is in no file's name, and older SQLite cuts text off at it: hence the hex.
    ((ids, joined),) = db.rows(
        """SELECT json_group_array(id), group_concat(hex(path), '00') FROM items
           WHERE length(path) AND NOT instr(CAST(path AS BLOB), x'00')"""
    )
    folder = os.path.join(db.music_folder, "")  # Joining each path takes far longer.
    return {
        os.path.normpath(path if os.path.isabs(path) else folder + path): item_id
        for path, item_id in zip(
            os.fsdecode(bytes.fromhex(joined or "")).split("\0"), json.loads(ids), strict=False
        )
    }


def located(db: Database) -> list[Track]:
    """Every track, with only what tells its file from another."""
    rows = db.rows(
        f"""SELECT id, {STORED_PATH}, {as_text("title", "artist")},
                CAST(coalesce(length, 0) AS REAL) FROM items ORDER BY id"""
    )
    return [
        Track(item_id, title=title, artist=artist, length=length, path=db.path_of(path))
        for item_id, path, title, artist, length in rows
    ]


def texts(db: Database, field: str) -> dict[int, str]:
    """Each item's value of one of beets' own fields."""
    return dict(map(tuple, db.rows(f"SELECT id, {as_text(field)} FROM items")))


def as_json(db: Database, texts: Sequence[str], numbers: Sequence[str]) -> tuple[list[str], int]:
    """Return some fields of all items, in chunks of JSON, with no step of Python for each.

    Also return a checksum of those, and of whatever else playlists are matched by.
    """
    columns = ", ".join([as_text(*texts), *map(_whole, numbers)])
    others = [
        "path",
        "mb_trackid",
        "artist_credit",
        "artists_credit",
        "artist_sort",
        "artists_sort",
    ]
    matched_by = " || ".join(f"coalesce(group_concat({name}), '')" for name in others)
    chunks, checksum, last = [], 0, -1
    while last is not None:
        ((chunk, rest, last),) = db.rows(
            f"""SELECT json_group_array(json_array({columns})),
                    CAST(total(length) || {matched_by} AS BLOB), max(id)
                FROM (SELECT * FROM items WHERE id > ? ORDER BY id LIMIT {ITEMS_A_READ})""",
            last,
        )
        chunks.append(chunk)
        checksum = zlib.crc32(chunk.encode() + rest, checksum)
    return chunks, checksum


def album_art(db: Database, album_id: int | None) -> list[str]:
    stored = "SELECT CAST(artpath AS BLOB) FROM albums WHERE id = ? AND length(artpath)"
    return list(map(db.path_of, db.column(stored, album_id)))
