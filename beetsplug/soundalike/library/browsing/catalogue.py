"""The tags of every item, held in memory for browsing and for search as you type."""

import json
import zlib
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...arrays import Ints, renumbered
from ..credits import CREDIT_TAGS, Credits
from ..database import Database, as_text
from .column import Column

TEXTS = ("artist", "title", "album", "albumartist", "genres", "comments")
NUMBERS = ("id", "album_id", "disc", "track", "year")
FIELDS = (*TEXTS, "artists", *NUMBERS)
# What playlists are matched by, besides the fields above.
MATCHED_BY = (
    "path",
    "mb_trackid",
    "artist_credit",
    "artists_credit",
    "artist_sort",
    "artists_sort",
)
ITEMS_A_READ = 10_000  # A long read would keep beets from writing.


class Catalogue:
    """An item's place here is its place among the ids."""

    def __init__(self, chunks: Sequence[str], digest: int, credits: Credits) -> None:
        self.digest = digest
        """Changes with the tags here, and with whatever playlists are matched by."""
        rows = [row for chunk in chunks for row in json.loads(chunk)]
        columns = dict(
            zip(FIELDS, list(zip(*rows, strict=True)) or [()] * len(FIELDS), strict=True)
        )
        self.texts = {name: Column.of(columns[name]) for name in TEXTS}
        self.ids, self.album_ids, discs, numbers, self.years = (
            np.array(columns[name], int) for name in NUMBERS
        )

        each_items = map(credits.artists, *(columns[name] for name in CREDIT_TAGS))
        credited = [names or ("",) for names in each_items]
        self.artists = Column.of(names[0] for names in credited)
        """Each item's main artist."""
        self.credits = Column.of(name for names in credited for name in names)
        """Each artist of each item, where other columns have one value an item."""
        self.credit_places = np.repeat(np.arange(len(credited)), list(map(len, credited)))
        self.album_artists = Column.of(
            name or names[0] for name, names in zip(columns["albumartist"], credited, strict=True)
        )
        albums = self.texts["album"].ranks()
        self.order = np.lexsort(
            (numbers, discs, self.album_ids, albums, self.album_artists.ranks())
        )

    @classmethod
    def read(cls, db: Database, earlier: "Catalogue | None" = None) -> "Catalogue":
        numbers = ", ".join(f"CAST(coalesce({name}, 0) AS INTEGER)" for name in NUMBERS)
        texts = as_text(*TEXTS, "artists")
        matched_by = " || ".join(f"coalesce(group_concat({name}), '')" for name in MATCHED_BY)
        chunks, digest, last = [], 0, -1
        while last is not None:
            # As one string, the rows are compared and read without a step of Python for each.
            ((chunk, rest, last),) = db.rows(
                f"""SELECT json_group_array(json_array({texts}, {numbers})),
                        CAST(total(length) || {matched_by} AS BLOB), max(id)
                    FROM (SELECT * FROM items WHERE id > ? ORDER BY id LIMIT {ITEMS_A_READ})""",
                last,
            )
            chunks.append(chunk)
            digest = zlib.crc32(chunk.encode() + rest, digest)
        return earlier if earlier and earlier.digest == digest else cls(chunks, digest, Credits(db))

    def places_of(self, ids: Sequence[int] | Ints) -> Ints:
        """The places of those ids that are here."""
        wanted = np.asarray(ids, int)
        return np.searchsorted(self.ids, wanted[np.isin(wanted, self.ids)])

    @cached_property
    def by_album(self) -> "Groups":
        return Groups.of(self.album_ids, self.order[self.album_ids[self.order] > 0])

    @cached_property
    def by_artist(self) -> "Groups":
        """Groups of `credits`, not of items."""
        order = np.lexsort((np.argsort(self.order)[self.credit_places], self.credits.ranks()))
        return Groups.of(self.credits.spellings(), order[~self.credits.where("")[order]])

    def artist_named(self, name: str) -> tuple[str, NDArray[np.bool_]]:
        """The artist's name as the library spells it, and which items credit them.

        A name that is no one artist's may be a whole credit, or only that of albums.
        """
        each_item = np.arange(len(self.ids))
        items = np.zeros(len(self.ids), bool)
        for column, places in (
            (self.credits, self.credit_places),
            (self.texts["artist"], each_item),
            (self.album_artists, each_item),
        ):
            if (found := column.where(name)).any():
                items[places[found]] = True
                return column.at(int(found.argmax())), items
        return name, items


class Groups(NamedTuple):
    """Albums or artists, in the order in which they are browsed."""

    codes: Ints
    """Each item's group, or one past the last where it has none."""
    firsts: Ints
    """The place of each group's first item."""
    sizes: Ints

    @classmethod
    def of(cls, labels: Ints, order: Ints) -> "Groups":
        in_order = renumbered(labels[order])
        _, starts, sizes = np.unique(in_order, return_index=True, return_counts=True)
        codes = np.full(len(labels), len(starts))
        codes[order] = in_order
        return cls(codes, order[starts], sizes)

    def holding(self, places: Ints) -> Ints:
        """The group of each of these items that has one."""
        codes: Ints = self.codes[places]
        return codes[codes < len(self.firsts)]

    def each(self, groups: Ints) -> Iterator[tuple[int, int]]:
        """The first item's place, and the size."""
        return zip(self.firsts[groups].tolist(), self.sizes[groups].tolist(), strict=True)

    def ranked(self, scores: Ints) -> Ints:
        """The groups that have a matching item, by their best one."""
        best = np.zeros(len(self.firsts) + 1, scores.dtype)
        np.maximum.at(best, self.codes, scores)
        return best_first(best, np.arange(len(self.firsts)))


def best_first(scores: Ints, order: Ints) -> Ints:
    """Drop from `order` what scores 0, and sort the rest, keeping the order among equals."""
    matches = order[scores[order] > 0]
    return matches[np.argsort(-scores[matches], kind="stable")]
