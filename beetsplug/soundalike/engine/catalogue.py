"""The tags of every item, held in memory for browsing and for search as you type."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arrays import Ints, codes_of, renumbered
from ..names import plain
from ..names.artists import Roster, spelling_key
from ..store import tracks
from ..store.database import Database
from ..track import values_of

SPACE = ord(" ")

TEXTS = ("artist", "title", "album", "albumartist", "genres", "comments")
NUMBERS = ("id", "album_id", "disc", "track", "year")
FIELDS = (*TEXTS, "artists", *NUMBERS)


@dataclass(frozen=True)
class Column:
    """One text field, searchable whatever its case and accents. Each value is stored once."""

    values: list[str]
    folded: list[str]
    """The values as `plain` gives them."""
    codes: Ints
    """Each item's value."""
    letters: NDArray[np.uint8]
    """The folded values as one run of UTF-8, each between spaces and ended by a NUL."""
    ends: Ints

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Column":
        texts = list(texts)
        values = list(dict.fromkeys(texts))
        folded = list(map(plain, values))
        spaced = [f" {value} \0".encode() for value in folded]
        letters = np.frombuffer(b"".join(spaced), np.uint8)
        return cls(values, folded, codes_of(texts), letters, np.cumsum(list(map(len, spaced))))

    def closeness(self, pattern: str) -> Ints:
        """1 for a pattern within a word, 3 at its start, 4 for a word and 5 for the value."""
        term, letters = plain(pattern).encode(), self.letters
        if not term:
            return np.ones(len(self.codes), np.int16)
        # Comparing bytes in one array is several times faster than searching each string.
        starts = np.flatnonzero(letters[: -len(term) - 1] == term[0])
        for offset, letter in enumerate(term[1:], 1):
            starts = starts[letters[starts + offset] == letter]
        after = starts + len(term)
        opens = letters[starts - 1] == SPACE
        word = opens & (letters[after] == SPACE)
        whole = word & (letters[starts - 2] == 0) & (letters[after + 1] == 0)
        scores = np.zeros(len(self.values), np.int16)
        each = (1 + 2 * opens + word + whole).astype(np.int16)
        np.maximum.at(scores, np.searchsorted(self.ends, starts, "right"), each)
        return scores[self.codes]

    def at(self, place: int) -> str:
        return self.values[int(self.codes[place])]

    def ranks(self) -> Ints:
        """Each item's rank in the alphabet, shared by values that fold alike. Blanks are last."""
        keys = [(not key, key.removeprefix("the "), key) for key in self.folded]
        rank_of = {key: rank for rank, key in enumerate(sorted(set(keys)))}
        return np.array([rank_of[key] for key in keys], np.int32)[self.codes]

    def spellings(self) -> Ints:
        """A code for each item, shared by the spellings of one name."""
        return codes_of(self._keys)[self.codes]

    def where(self, name: str) -> NDArray[np.bool_]:
        """Which items have this name, in any spelling."""
        return np.array(list(map(spelling_key(name).__eq__, self._keys)), bool)[self.codes]

    @cached_property
    def _keys(self) -> list[str]:
        return list(map(spelling_key, self.values))


class Catalogue:
    """An item's place here is its place among the ids."""

    def __init__(self, chunks: Sequence[str], digest: int, roster: Roster) -> None:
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

        listed = map(values_of, columns["artists"])
        each_items = map(roster.artists, columns["artist"], listed, columns["albumartist"])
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
        chunks, digest = tracks.as_json(db, [*TEXTS, "artists"], NUMBERS)
        if earlier and earlier.digest == digest:
            return earlier
        return cls(chunks, digest, tracks.roster_of(db))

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
