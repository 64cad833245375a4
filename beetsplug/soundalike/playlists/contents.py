"""What a saved playlist holds, and how each edit changes that.

These structs are stored as JSON: a new field needs a default.
"""

import time
from collections import Counter
from collections.abc import Collection, Hashable, Iterable
from typing import Any

from msgspec import Struct, field

from ..errors import NotFoundError, SoundalikeError
from ..limits import MOST_ENTRIES, UNDO_SECONDS
from ..track import Track
from . import Entry
from .edits import Arrange, Edit, Keep, Move, Remove, Restore, Several
from .paths import cause_of
from .rewriting import Frame, comments_in, entry_in


class Reference(Struct, frozen=True, omit_defaults=True):
    """All that can find a track again. No one of these outlasts every change."""

    label: str
    seconds: float = 0
    location: str = ""
    """As a playlist file spells it, for a song that was never found in the library."""
    path: bytes = b""
    item_id: int = 0
    added: float = 0
    audio_key: bytes = b""

    @classmethod
    def to(cls, track: Track) -> "Reference":
        return cls(
            label=track.label,
            seconds=track.length,
            path=track.stored_path,
            item_id=track.id,
            added=track.added,
            audio_key=track.audio_key,
        )

    def signs(self) -> list[Hashable]:
        """What tells it from other songs, the surest first."""
        return [self.path and (self.item_id, self.added), self.path, self.location]


class Spelling(Struct, frozen=True):
    """How the playlist's file names a song, and the path that this stood for."""

    location: str
    path: bytes
    lines: bytes = b""
    """Its block in the file: see `rewriting`."""
    label: str = ""
    from_tags: bool = False
    """The label came from the song's tags, and so follows them."""


class Member(Struct, omit_defaults=True):
    key: int
    song: Reference
    suggested: bool = False
    dismissed: bool = False
    removed_at: float = 0
    """A removed member keeps its place for a while, to be restored there."""
    spelling: Spelling | None = None
    repeats: int = 0
    """How many other members had its song when it was removed."""

    def spelled(self) -> Entry | None:
        """Its entry in a file, whatever that file's encoding."""
        return entry_in(self.spelling.lines) if self.spelling else None

    def why_unmatched(self) -> str:
        return cause_of(spelled.location) if (spelled := self.spelled()) else ""

    def identity(self) -> Hashable:
        return self.song.audio_key or self.song.path or self.key, self.dismissed


Order = list[tuple[int, bool]]
"""Each entry's key, and whether it is a suggestion."""


class Contents(Struct):
    """Each method that edits returns the edit that undoes it, or None if nothing changed."""

    members: list[Member] = field(default_factory=list)
    last_key: int = 0
    frame: Frame | None = None
    filed: Order | None = None
    """The entries of its file, as that was last read or written."""

    def entries(self) -> list[Member]:
        return [m for m in self.members if not m.removed_at and not m.dismissed]

    def dismissals(self) -> list[Member]:
        return [m for m in self.members if not m.removed_at and m.dismissed]

    def order(self) -> Order:
        return [(member.key, member.suggested) for member in self.entries()]

    def seconds(self) -> float:
        return sum(member.song.seconds for member in self.entries())

    def add(
        self,
        songs: Iterable[Reference],
        before: int | None = None,
        *,
        suggested: bool = False,
        dismissed: bool = False,
    ) -> Edit | None:
        new = [
            Member(key, song, suggested, dismissed)
            for key, song in enumerate(songs, self.last_key + 1)
        ]
        place = self._place(before)
        self.members[place:place] = new
        self.last_key += len(new)
        return Remove([member.key for member in new]) if new else None

    def move(self, key: int, before: int | None) -> Edit | None:
        old_place = self._place(key)
        following = [member.key for member in self.members[old_place + 1 : old_place + 2]]
        if key != before:
            member = self.members.pop(old_place)
            self.members.insert(self._place(before), member)
        return Move(key, *following) if self._place(key) != old_place else None

    def arrange(self, keys: list[int]) -> Edit | None:
        """Put these members in this order, in the places that they have between them."""
        by_key = {member.key: member for member in self._with(keys)}
        order = list(dict.fromkeys(keys))
        coming = map(by_key.__getitem__, order)
        self.members = [next(coming) if m.key in by_key else m for m in self.members]
        return Arrange(list(by_key)) if order != list(by_key) else None

    def remove(self, keys: Collection[int]) -> Edit | None:
        changed = [member for member in self._with(keys) if not member.removed_at]
        present = self._present()
        for member in changed:
            member.removed_at, member.repeats = time.time(), present[member.identity()] - 1
        return Restore([member.key for member in changed]) if changed else None

    def restore(self, keys: Collection[int]) -> Edit | None:
        """A song that was added again meanwhile gets no more repeats than it had."""
        present, changed = self._present(), []
        for member in sorted(self._with(keys), key=lambda member: member.repeats):
            if member.removed_at and present[member.identity()] <= member.repeats:
                member.removed_at = member.repeats = 0
                present[member.identity()] += 1
                changed.append(member)
        return Remove([member.key for member in changed]) if changed else None

    def keep(self, keys: Collection[int], kept: bool) -> Edit | None:
        changed = [member for member in self._with(keys) if member.suggested == kept]
        for member in changed:
            member.suggested = not kept
        return Keep([member.key for member in changed], not kept) if changed else None

    def shelve(self, song: Reference) -> Member:
        """Add a member as a removed one, for `become` to bring in."""
        self.last_key += 1
        self.members.append(Member(self.last_key, song, removed_at=time.time()))
        return self.members[-1]

    def become(self, order: dict[int, bool]) -> Edit | None:
        """Have just these entries."""
        for member in self._with(order):
            if member.removed_at:
                member.repeats = MOST_ENTRIES
        return self.several(
            [
                Remove([member.key for member in self.entries() if member.key not in order]),
                Restore(list(order)),
                Arrange(list(order)),
                Keep([key for key, suggested in order.items() if not suggested]),
                Keep([key for key, suggested in order.items() if suggested], kept=False),
            ]
        )

    def apply(self, edit: Arrange | Remove | Restore | Keep) -> Edit | None:
        match edit:
            case Arrange(keys):
                return self.arrange(keys)
            case Remove(keys):
                return self.remove(keys)
            case Restore(keys):
                return self.restore(keys)
            case Keep(keys, kept):
                return self.keep(keys, kept)

    def several(self, edits: Iterable[Arrange | Remove | Restore | Keep]) -> Edit | None:
        undos: list[Any] = list(filter(None, map(self.apply, edits)))[::-1]
        return Several(undos) if undos else None

    def settle(self) -> None:
        """Check the limit, and forget what was removed long ago."""
        if max(len(self.entries()), len(self.dismissals())) > MOST_ENTRIES:
            raise SoundalikeError(f"a playlist can hold at most {MOST_ENTRIES:,} entries")
        removals = sorted(member.removed_at for member in self.members if member.removed_at)
        oldest = max([time.time() - UNDO_SECONDS, *removals[:-MOST_ENTRIES]])
        filed = dict(self.filed or [])
        self.members = [
            member
            for member in self.members
            if not 0 < member.removed_at < oldest
            or member.key in filed
            or (member.spelling and comments_in(member.spelling.lines))
        ]

    def _present(self) -> Counter[Hashable]:
        return Counter(member.identity() for member in self.members if not member.removed_at)

    def _with(self, keys: Collection[int]) -> list[Member]:
        wanted = set(keys)
        found = [member for member in self.members if member.key in wanted]
        if unknown := wanted - {member.key for member in found}:
            raise NotFoundError(f"the playlist has no entry with the key {min(unknown)}")
        return found

    def _place(self, key: int | None) -> int:
        return len(self.members) if key is None else self.members.index(self._with([key])[0])
