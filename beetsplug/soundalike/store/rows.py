"""Join the rows of a model to the tracks that have them, with today's tags."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cached_property

import numpy as np
from beets.library import Item

from ..arrays import Ints, places_in
from ..errors import SoundalikeError
from ..model.lists import Lists
from ..names import name_key
from ..recommend.taste import Tags
from ..track import Track
from . import queries, tracks
from .database import IN_LIST, Database, as_text, id_list
from .sources import Source
from .tracks import CREDIT


class Rows:
    def __init__(self, db: Database, analysis_ids: Ints) -> None:
        """Take the analysis of each row."""
        self._db, self.analysis_ids = db, analysis_ids
        self._counted_name, self._field_values = _counted_name_sql(db)
        self._roster = tracks.roster_of(db)

    def tracks_with_ids(self, item_ids: Iterable[int]) -> list[Track]:
        return self._select("item_id", item_ids)

    def tracks_at(self, rows: Ints) -> list[Track]:
        place = {row: i for i, row in enumerate(rows.tolist())}
        found = self._select("analysis_id", self.analysis_ids[rows])
        return sorted(found, key=lambda track: place[track.row])

    def all_tracks(self) -> list[Track]:
        return self._select("analysis_id", self.analysis_ids)

    def of_items(self, item_ids: Collection[int]) -> Ints:
        rows = self.of_each_item(np.fromiter(item_ids, int, len(item_ids)))
        return np.flatnonzero(np.bincount(rows[rows >= 0]))

    def of_other_items(self, item_ids: set[int]) -> Ints:
        return self.of_items(set(self._db.integers("SELECT id FROM items")) - item_ids)

    def of_each_item(self, item_ids: Ints) -> Ints:
        """-1 where an item has none."""
        linked_ids, rows = self._links
        return np.pad(rows, (0, 1), constant_values=-1)[places_in(linked_ids, item_ids)]

    @cached_property
    def excluded(self) -> set[int]:
        """The ids of the items that the user's `exclude` setting matches."""
        db = self._db
        return {i for text in db.settings.exclude for i in queries.excluded_by(db, text)}

    @cached_property
    def ids_by_album(self) -> list[list[int]]:
        """The items that have an analysis, album by album."""
        albums = tracks.alike(self._db, self._roster, "album_id", analysed=True)
        return [ids for _, ids in sorted((t.album_id, ids) for t, ids in albums if t.album_id)]

    @cached_property
    def ids_by_artist(self) -> dict[str, list[int]]:
        """The items that have an analysis, by the `name_key` of each of their artists."""
        by_key: dict[str, list[int]] = defaultdict(list)
        for credit, ids in tracks.alike(self._db, self._roster, *CREDIT, analysed=True):
            for key in filter(None, map(name_key, credit.artists())):
                by_key[key] += ids
        return dict(by_key)

    def tags(self) -> Tags:
        fields = *CREDIT, "album", "album_owner", "genres", "first_year"
        groups = tracks.alike(self._db, self._roster, *fields, analysed=True, each="analysis_id")
        rows = places_in(self.analysis_ids, [i for _, ids in groups for i in ids])
        owners = np.repeat(np.arange(len(groups)), [len(ids) for _, ids in groups])
        group_of = np.full(len(self.analysis_ids), -1)
        group_of[rows[rows >= 0]] = owners[rows >= 0]
        return Tags.of_groups([track for track, _ in groups], group_of)

    def lists(self, sources: Iterable[Source]) -> Lists:
        lists = [weighted for source in sources for weighted in source.weighted_lists()]
        rows = places_in(self.analysis_ids, [i for ids, _ in lists for i in ids])
        parts = np.split(rows, np.cumsum([len(ids) for ids, _ in lists], dtype=int))
        return Lists.of(
            (part[part >= 0], weight) for part, (_, weight) in zip(parts, lists, strict=False)
        )

    @cached_property
    def _links(self) -> tuple[Ints, Ints]:
        """The ids of the items that have or had an analysis, and their rows."""
        (lists,) = self._db.rows(
            """SELECT json_group_array(item_id), json_group_array(analysis_id)
               FROM soundalike_files WHERE analysis_id"""
        )
        item_ids, analysis_ids = map(json.loads, lists)
        return np.array(item_ids, int), places_in(self.analysis_ids, analysis_ids)

    def _select(self, column: str, ids: Iterable[int]) -> list[Track]:
        db, values = self._db, [*self._field_values, id_list(ids)]
        where = f"analysis_id IS NOT NULL AND {column} {IN_LIST}"
        found = tracks.select(db, where, values, counted_name=self._counted_name)
        rows = places_in(self.analysis_ids, [one["analysis_id"] for one in found]).tolist()
        return [
            tracks.track_of(db, one, row, self._roster)
            for one, row in zip(found, rows, strict=True)
            if row >= 0
        ]


def _counted_name_sql(db: Database) -> tuple[str, list[str]]:
    field = queries.stored_name(db.settings.variety_field)
    if not (field in Item._fields or (queries.is_flexible(field) and queries.is_in_use(db, field))):
        raise SoundalikeError(f"soundalike.variety_field: no track has a field named {field!r}")
    sql, values = ("NULL", []) if field in {"artist", "artists"} else queries.field_sql(field)
    return as_text(sql), values
