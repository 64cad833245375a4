"""How often each recording was played and skipped, and how it is rated."""

import json
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from beets.dbcore.db import Transaction

from ..settings import DEFAULT_LISTENER
from .database import Database

PAGE = b""
"""The source of what the page records. No other source has this name."""
MPD_LISTENS, MPD_STICKERS = b"mpd:listens", b"mpd:stickers"


class Plays(NamedTuple):
    plays: int = 0
    skips: int = 0
    last_played: float = 0
    rating: float | None = None
    """From 0 to 1."""


def every(db: Database) -> list[list[float | None]]:
    """An analysis' id, whether the source is MPD, and the fields of `Plays`, for each source."""
    (rows,) = db.column(
        f"""SELECT json_group_array(
                json_array(analysis_id, source IN (?, ?), {", ".join(Plays._fields)})
            ) FROM soundalike_plays WHERE {db.mine}""",
        MPD_LISTENS,
        MPD_STICKERS,
    )
    return list(json.loads(rows))


def of_source(db: Database, source: bytes) -> dict[int, Plays]:
    columns = ", ".join(Plays._fields)
    rows = db.rows(
        f"SELECT analysis_id, {columns} FROM soundalike_plays WHERE {db.mine} AND source = ?",
        source,
    )
    return {analysis_id: Plays(*values) for analysis_id, *values in rows}


def replace(db: Database, tx: Transaction, source: bytes, by_analysis: Mapping[int, Plays]) -> None:
    tx.mutate(f"DELETE FROM soundalike_plays WHERE {db.mine} AND source = ?", [source])
    rows = [
        (db.listener, source, analysis_id, *plays) for analysis_id, plays in by_analysis.items()
    ]
    tx.mutate_many("INSERT INTO soundalike_plays VALUES (?, ?, ?, ?, ?, ?, ?)", rows)


def add(db: Database, analysis_id: int, more: Plays, *, rates: bool, source: bytes = PAGE) -> None:
    """Add to a source's record. If it `rates`, the rating replaces the earlier one."""
    with db.writing() as tx:
        tx.mutate(
            """INSERT INTO soundalike_plays VALUES (?, ?, ?, ?, ?, ?, ?)
               ON CONFLICT (listener, source, analysis_id) DO UPDATE SET
                   plays = plays + excluded.plays,
                   skips = skips + excluded.skips,
                   last_played = max(last_played, excluded.last_played),
                   rating = CASE WHEN ? THEN excluded.rating ELSE rating END""",
            [db.listener, source, analysis_id, *more, rates],
        )


def count(db: Database, *sources: bytes) -> int:
    """How many recordings these sources know."""
    known = f"soundalike_plays WHERE {db.mine} AND source IN ({', '.join('?' * len(sources))})"
    return int(db.column(f"SELECT count(DISTINCT analysis_id) FROM {known}", *sources)[0])


def liked(db: Database) -> set[int]:
    """The analyses that were liked on the page."""
    on_the_page = f"soundalike_plays WHERE {db.mine} AND source = ? AND rating"
    return set(db.integers(f"SELECT analysis_id AS id FROM {on_the_page}", PAGE))


def items_rated_up_to(db: Database, rating: float) -> list[int]:
    """Those that some source rates, and none any higher."""
    return db.integers(
        f"""SELECT items.id FROM (
                SELECT analysis_id FROM soundalike_plays WHERE {db.mine} AND rating NOT NULL
                GROUP BY analysis_id HAVING max(rating) <= ?
            ) CROSS JOIN soundalike_files f USING (analysis_id) CROSS JOIN items ON {db.link}""",
        rating,
    )


def attributes(db: Database, names: Iterable[str]) -> dict[str, dict[int, str]]:
    """For each of these flexible fields, the items' values. An album's are those of its items."""
    found: dict[str, dict[int, str]] = {name: {} for name in names}
    if db.listener != DEFAULT_LISTENER:  # beets' fields have room for one listener.
        return found
    wanted = "key IN (SELECT value FROM json_each(?)) AND value != ''"
    for tables, item_id in (
        ("album_attributes JOIN items ON album_id = entity_id", "items.id"),
        ("item_attributes", "entity_id"),
    ):
        for name, ids, values in db.rows(
            f"""SELECT key, json_group_array({item_id}), json_group_array(CAST(value AS TEXT))
                FROM {tables} WHERE {wanted} GROUP BY key""",
            json.dumps(list(found)),
        ):
            found[name].update(zip(json.loads(ids), json.loads(values), strict=True))
    return found
