"""One file's text, a piece at a time."""

import io
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import cached_property
from typing import IO

from ...errors import SoundalikeError
from ...playlists.text import decode_in_pieces

LARGEST_ENTRY_MB = 10
DEEPEST_NESTING = 50


class Stream:
    """It can be read more than once. Its size is as the disk or the zip file states it."""

    def __init__(self, name: str, size: int, open_bytes: Callable[[], IO[bytes]]) -> None:
        self.name, self.size, self._open_bytes = name, size, open_bytes
        self._entry_length = 0

    @cached_property
    def opening(self) -> str:
        """The first piece, which is enough to tell the format."""
        with self._open_bytes() as file, closing(decode_in_pieces(file)) as pieces:
            return next(pieces, "")

    def pieces(self) -> Iterator[str]:
        """A parser holds a whole entry in memory, so call `end_entry` after each."""
        self.end_entry()
        with self._open_bytes() as file, closing(decode_in_pieces(file)) as pieces:
            for piece in pieces:
                self._entry_length += len(piece)
                if self._entry_length > LARGEST_ENTRY_MB * 10**6:
                    raise SoundalikeError(
                        f"one entry is over the limit of {LARGEST_ENTRY_MB} MB: export it again"
                    )
                yield piece

    def end_entry(self) -> None:
        self._entry_length = 0

    def lines(self) -> Iterator[str]:
        unfinished = ""
        for piece in self.pieces():
            whole, end, unfinished = (unfinished + piece).rpartition("\n")
            if whole.strip():
                self.end_entry()
            yield from io.StringIO(whole + end)
        yield unfinished
