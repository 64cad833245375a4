"""One text field of every item, searchable whatever its case and accents."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ...arrays import Ints, codes_of
from ...names import plain
from ...names.artists import spelling_key

SPACE = ord(" ")


@dataclass(frozen=True)
class Column:
    """Each distinct value is stored once."""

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
