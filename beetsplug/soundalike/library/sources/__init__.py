"""What is learned from: playlist files, saved playlists and listening history."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from ...phrases import counted

SAVED = b"saved playlist "
GENERATED = " writes it"


class Source(NamedTuple):
    path: bytes
    """The file's, or for a playlist in the library its `saved_path`."""
    is_history: bool
    stamp: str = ""
    """The file's size and mtime, and the settings, when it was read, or "" to read it again."""
    revision: str = ""
    """The library's revision then, or "" if no change there could match more entries."""
    read_at: float = 0
    entries: int = 0
    lists: str = "[]"
    """JSON: [analysis ids, weight] for the playlist, or for each listening run."""
    unmatched: int = 0
    examples: str = "[]"
    """JSON: some unmatched entries, as they are spelled."""
    unanalysed: int = 0
    suggested: int = 0
    skipped: str = ""
    """Why nothing is learned from it."""

    @property
    def has_lists(self) -> bool:
        return self.lists != "[]"

    @property
    def is_all_suggested(self) -> bool:
        return 0 < self.suggested == self.entries

    @property
    def kind(self) -> str:
        return "history" if self.is_history else "saved" if self.path.startswith(SAVED) else "file"

    @property
    def name(self) -> bytes:
        return (
            self.path.removeprefix(SAVED) if self.kind == "saved" else os.path.basename(self.path)
        )

    def is_left_by_a_plugin(self, stamp: str) -> bool:
        """A list that a plugin wrote stays its work until it is edited, whatever the settings."""
        same_file = self.stamp.split("/")[:2] == stamp.split("/")[:2]
        return same_file and self.skipped.endswith(GENERATED)

    def is_at(self, path: bytes) -> bool:
        """Under that name or, through a link, under another."""
        with suppress(OSError, ValueError):
            return path == self.path or os.path.samefile(path, self.path)
        return False

    def weighted_lists(self) -> list[tuple[list[int], float]]:
        return list(map(tuple, json.loads(self.lists)))

    def analysis_ids(self) -> set[int]:
        return {i for ids, _ in self.weighted_lists() for i in ids}

    def notes(self) -> Iterator[str]:
        """Say what is not learned from, and why."""
        from ...playlists.causes import causes_of  # A query has no need of the matcher.

        if self.skipped:
            yield f"skipped: {self.skipped}"
            return
        if self.unmatched:
            things = "listens" if self.is_history else "entries"
            yield f"{self.unmatched:,} of {self.entries:,} {things} not matched"
            yield from causes_of(json.loads(self.examples))
        if self.unanalysed:
            yield f"{self.unanalysed:,} not analysed"
        if self.suggested:
            yield f"{counted(self.suggested, 'suggestion')} of this plugin left out"
        elif not self.has_lists:
            yield "too few tracks to learn from"


def saved_path(name: str) -> bytes:
    return SAVED + name.encode()
