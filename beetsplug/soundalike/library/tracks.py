"""Join the rows of a model to the items that have them, with today's tags."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cached_property
from typing import Any

import numpy as np
from beets.library import Item

from ..arrays import Ints
from ..errors import SoundalikeError
from ..model.lists import Lists
from ..names import name_key
from ..recommend.taste import Tags
from ..recommend.tracks import Track
from . import items
from .credits import CREDIT_TAGS, MULTI_VALUE_SEPARATOR, Credits, values_of
from .database import IN_LIST, LINKED, Database, as_text, id_list
from .models import rows_of
from .sources import Source

# A compilation with no album artist is still one album.
ALBUM_ARTIST = "nullif(albumartist, ''), album_id, nullif(comp, 0)"
TEXT_TAGS = ("artist", "title", "album", ALBUM_ARTIST, "mb_trackid", "mb_workid")
KINDS = "printf('%s; %s; %s', genres, albumtype, albumtypes)"
ARTIST_IDS = "nullif(mb_artistids, ''), mb_artistid"
# The `parentwork` plugin names the whole work, where `work` may name one movement.
WORK = """(SELECT nullif(value, '') FROM item_attributes
    WHERE entity_id = items.id AND key = 'parentwork'), work"""
YEAR = "CAST(coalesce(nullif(original_year, 0), year, 0) AS INTEGER)"


class Tracks:
    def __init__(self, db: Database, analysis_ids: Ints) -> None:
        """Take the analysis of each row."""
        self._db, self._analysis_ids = db, analysis_ids
        self._counted_name, self._field_values = _counted_name_sql(db)
        self._credits = Credits(db)

    def with_ids(self, item_ids: Iterable[int]) -> list[Track]:
        return self._select("item_id", item_ids)

    def rows_of(self, item_ids: Collection[int]) -> Ints:
        rows = self.row_of_each(np.fromiter(item_ids, int, len(item_ids)))
        return np.flatnonzero(np.bincount(rows[rows >= 0]))

    def rows_except(self, item_ids: set[int]) -> Ints:
        """The rows that some other item has."""
        return self.rows_of(set(self._db.integers("SELECT id FROM items")) - item_ids)

    def row_of_each(self, item_ids: Ints) -> Ints:
        """-1 where an item has none."""
        linked_ids, rows = self._links
        by_id = np.full(max(linked_ids.max(initial=0), item_ids.max(initial=0)) + 1, -1)
        by_id[linked_ids] = rows
        return by_id[item_ids]

    @cached_property
    def excluded(self) -> set[int]:
        """The ids of the items that the user's `exclude` setting matches."""
        return {i for text in self._db.settings.exclude for i in items.excluded_by(self._db, text)}

    def ids_by_album(self) -> list[list[int]]:
        """The items that have an analysis, album by album."""
        return [ids for (album_id,), ids in self._grouped("nullif(album_id, 0)") if album_id]

    def ids_by_artist(self) -> dict[str, list[int]]:
        """The items that have an analysis, by the `name_key` of each of their artists."""
        by_key: dict[str, list[int]] = defaultdict(list)
        for tags, ids in self._grouped(*CREDIT_TAGS):
            for key in filter(None, map(name_key, self._credits.artists(*tags))):
                by_key[key] += ids
        return by_key

    def _grouped(self, *columns: str) -> list[tuple[list[str], list[int]]]:
        rows = self._db.rows(
            f"""SELECT {as_text(*columns)}, json_group_array(item_id)
                FROM items JOIN soundalike_files f ON {LINKED} WHERE analysis_id
                GROUP BY {", ".join(columns)}""",
            self._db.version,
        )
        return [(values, json.loads(ids)) for *values, ids in rows]

    @cached_property
    def _links(self) -> tuple[Ints, Ints]:
        """The ids of the items that have or had an analysis, and their rows."""
        (lists,) = self._db.rows(
            """SELECT json_group_array(item_id), json_group_array(analysis_id)
               FROM soundalike_files WHERE analysis_id"""
        )
        item_ids, analysis_ids = map(json.loads, lists)
        return np.array(item_ids, int), rows_of(self._analysis_ids, analysis_ids)

    def at_rows(self, rows: Ints) -> list[Track]:
        place = {row: i for i, row in enumerate(rows.tolist())}
        tracks = self._select("analysis_id", self._analysis_ids[rows])
        return sorted(tracks, key=lambda track: place[track.row])

    def every(self) -> list[Track]:
        return self._select("analysis_id", self._analysis_ids)

    def tags(self) -> Tags:
        """Tracks with the same tags are read as one, which is ten times quicker."""
        groups = self._db.rows(
            f"""SELECT json_group_array(analysis_id),
                    {as_text("album", ALBUM_ARTIST, "genres", *CREDIT_TAGS)}, {YEAR}
                FROM soundalike_files f JOIN items ON {LINKED} WHERE analysis_id
                GROUP BY 2, 3, 4, 5, 6, 7, 8 ORDER BY max(item_id)""",
            self._db.version,
        )
        members = [json.loads(group[0]) for group in groups]
        rows = rows_of(self._analysis_ids, [i for ids in members for i in ids])
        owners = np.repeat(np.arange(len(groups)), list(map(len, members)))
        group_of = np.full(len(self._analysis_ids), -1)
        group_of[rows[rows >= 0]] = owners[rows >= 0]
        alike = [
            Track(
                id=0,
                row=0,
                seconds=0,
                artists=self._credits.artists(*credit),
                album=album,
                album_artist=album_artist,
                year=year,
                genre=first_value(genres),
            )
            for _, album, album_artist, genres, *credit, year in groups
        ]
        return Tags.of_groups(alike, group_of)

    def lists(self, sources: Iterable[Source]) -> Lists:
        lists = [weighted for source in sources for weighted in source.weighted_lists()]
        rows = rows_of(self._analysis_ids, [i for ids, _ in lists for i in ids])
        parts = np.split(rows, np.cumsum([len(ids) for ids, _ in lists], dtype=int))
        return Lists.of(
            (part[part >= 0], weight) for part, (_, weight) in zip(parts, lists, strict=False)
        )

    def _select(self, column: str, ids: Iterable[int]) -> list[Track]:
        found = self._db.rows(
            f"""SELECT analysis_id, item_id, seconds, fingerprint,
                    {as_text(*TEXT_TAGS, WORK, "composers", KINDS)},
                    {YEAR}, coalesce(nullif(length, 0), seconds),
                    CAST(coalesce(1000 * disc, 0) + coalesce(track, 0) AS INTEGER),
                    {as_text("genres", self._counted_name, *CREDIT_TAGS, ARTIST_IDS)}
                FROM soundalike_files f
                JOIN items ON {LINKED}
                JOIN soundalike_analyses a ON a.id = analysis_id
                WHERE {column} {IN_LIST} ORDER BY item_id""",
            *(*self._field_values, self._db.version, id_list(ids)),
        )
        rows = rows_of(self._analysis_ids, [values[0] for values in found]).tolist()
        return [
            self._track(row, *values[1:])
            for row, values in zip(rows, found, strict=True)
            if row >= 0
        ]

    def _track(self, row: int, item_id: int, *values: Any) -> Track:
        *tags, genres, counted_names, artist, listed, album_artist, artist_ids = values
        firsts = first_value(genres), first_value(counted_names)
        artists = self._credits.artists(artist, listed, album_artist)
        return Track._make((item_id, row, *tags, *firsts, artists, values_of(artist_ids)))


def first_value(values: str) -> str:
    return values.partition(MULTI_VALUE_SEPARATOR)[0]


def _counted_name_sql(db: Database) -> tuple[str, list[str]]:
    field = items.stored_name(db.settings.variety_field)
    if not (field in Item._fields or (items.is_flexible(field) and items.is_in_use(db, field))):
        raise SoundalikeError(f"soundalike.variety_field: no track has a field named {field!r}")
    return ("NULL", []) if field in {"artist", "artists"} else items.field_sql(field)
