"""The tags of every item, held in memory for browsing and for search as you type."""

import json
import zlib
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...arrays import Ints, renumbered
from ...names import GUESTS
from ..database import Database, as_text
from .column import Column

TEXTS = ("artist", "title", "album", "albumartist", "genres", "comments")
NUMBERS = ("id", "album_id", "disc", "track", "year")
ITEMS_A_READ = 10_000  # A long read would keep beets from writing.


class Catalogue:
    """An item's place here is its place among the ids."""

    def __init__(self, chunks: Sequence[str], digest: int) -> None:
        self.digest = digest
        """Changes with the tags here, and with any item's path or length."""
        rows = [row for chunk in chunks for row in json.loads(chunk)]
        columns = list(zip(*rows, strict=True)) or [()] * len(TEXTS + NUMBERS)
        self.texts = {name: Column.of(columns[i]) for i, name in enumerate(TEXTS)}
        self.ids, self.album_ids, discs, numbers, self.years = np.array(columns[len(TEXTS) :], int)

        artists = self.texts["artist"]
        mains = Column.of(GUESTS.sub("", name) for name in artists.values)
        self.artists = mains._replace(codes=mains.codes[artists.codes])
        """Without their guests."""
        album_artists = self.texts["albumartist"]
        self.album_artists = Column.of(
            album_artists.values[album] or mains.values[own]
            for album, own in zip(album_artists.codes, self.artists.codes, strict=True)
        )
        albums = self.texts["album"].ranks()
        self.order = np.lexsort(
            (numbers, discs, self.album_ids, albums, self.album_artists.ranks())
        )

    @classmethod
    def read(cls, db: Database, earlier: "Catalogue | None" = None) -> "Catalogue":
        numbers = ", ".join(f"CAST(coalesce({name}, 0) AS INTEGER)" for name in NUMBERS)
        chunks, digest, last = [], 0, -1
        while last is not None:
            # As one string, the rows are compared and read without a step of Python for each.
            ((chunk, files, last),) = db.rows(
                f"""SELECT json_group_array(json_array({as_text(*TEXTS)}, {numbers})),
                        CAST(total(length) || coalesce(group_concat(path), '') AS BLOB), max(id)
                    FROM (SELECT * FROM items WHERE id > ? ORDER BY id LIMIT {ITEMS_A_READ})""",
                last,
            )
            chunks.append(chunk)
            digest = zlib.crc32(chunk.encode() + files, digest)
        return earlier if earlier and earlier.digest == digest else cls(chunks, digest)

    def places_of(self, ids: Sequence[int] | Ints) -> Ints:
        """The places of those ids that are here."""
        wanted = np.asarray(ids, int)
        return np.searchsorted(self.ids, wanted[np.isin(wanted, self.ids)])

    @cached_property
    def by_album(self) -> "Groups":
        return Groups.of(self.album_ids, self.order[self.album_ids[self.order] > 0])

    @cached_property
    def by_artist(self) -> "Groups":
        ranks = self.artists.ranks()
        order = self.order[np.argsort(ranks[self.order], kind="stable")]
        return Groups.of(ranks, order[~self.artists.where("")[order]])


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
