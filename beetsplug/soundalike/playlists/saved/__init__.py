"""The playlists that are kept in the library."""

from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from ...store import playlists
from ...store.database import Database
from ...store.playlists import Summary
from ...track import Track
from ..contents import Contents, Member


@dataclass
class Playlist:
    name: str
    contents: Contents = field(default_factory=Contents)
    file: Path | None = None
    file_digest: str = ""
    """Of the file as it was opened or saved."""
    unsaved: bool = False
    only_opened: bool = False
    """Its entries are still its file's, so it has nothing of its own to teach."""
    id: int = 0
    revision: int = 0
    found: dict[int, Track] = field(default_factory=dict)
    """Each member's track in the library as it is now, by the member's key."""

    @classmethod
    def load(cls, db: Database, playlist_id: int) -> "Playlist":
        row, data = playlists.load(db, playlist_id)
        return cls(
            name=row.name,
            contents=msgspec.json.decode(data, type=Contents),
            file=row.file,
            file_digest=row.file_digest,
            unsaved=bool(row.unsaved),
            only_opened=bool(row.only_opened),
            id=row.id,
            revision=row.revision,
        )

    def as_stored(self) -> tuple[Summary, bytes]:
        self.contents.settle()
        summary = Summary(
            name=self.name,
            tracks=len(self.contents.entries()),
            length=self.contents.seconds(),
            file=self.file,
            file_digest=self.file_digest,
            unsaved=self.unsaved,
            only_opened=self.only_opened,
            id=self.id,
            revision=self.revision,
        )
        return summary, msgspec.json.encode(self.contents)

    def ids(self, members: list[Member]) -> list[int]:
        return [self.found[member.key].id for member in members if member.key in self.found]
