"""Learn from the playlists that are saved in the library."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ..store import playlists
from ..store.database import Database
from ..store.sources import Source
from . import Found, Reading

if TYPE_CHECKING:
    from ..playlists.matching import Matcher


class Saved:
    name, entries = "saved", "entries"

    def __init__(self) -> None:
        self._ids: dict[bytes, int] = {}

    def roots(self, db: Database) -> Sequence[Path]:
        return []

    def find(self, db: Database, known: Sequence[Source], *, thorough: bool) -> Iterator[Found]:
        for one in playlists.summaries(db):
            if not one.only_opened:
                self._ids[source_name(one.name)] = one.id
                yield Found(source_name(one.name), f"{one.id}/{one.revision}")

    def read(self, db: Database, name: bytes, matcher: "Matcher") -> Reading:
        from ..playlists.saved.finding import open_playlist

        playlist = open_playlist(db, self._ids[name], matcher)
        entries = playlist.contents.entries()
        chosen = [member for member in entries if not member.suggested]
        return Reading(
            playlist.name,
            len(entries),
            [(playlist.ids(chosen), 1)],
            [m.song.location or m.song.label for m in chosen if m.key not in playlist.found],
            suggested=len(entries) - len(chosen),
        )


def source_name(playlist: str) -> bytes:
    return f"saved playlist {playlist}".encode()
