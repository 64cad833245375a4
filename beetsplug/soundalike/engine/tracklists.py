"""Tracks in an order: those of a query, a playlist file or a saved playlist."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from io import TextIOBase
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from beets.library import Item

from ..errors import NotFoundError, SoundalikeError, naming
from ..limits import M3U_EXTENSIONS, PLAYLIST_EXTENSIONS
from ..phrases import shown
from ..playlists import Slot, ids_in
from ..playlists.paths import causes_of
from ..playlists.text import readable
from ..playlists.writing import check_target
from ..recommend import flow
from ..sources.saved import source_name
from ..store import files, playlists, tracks
from ..store.database import Database
from ..store.files import File
from .held import Held
from .selections import Selection, ids_of, spread
from .snapshot import Snapshot
from .verifying import Verifier

if TYPE_CHECKING:
    from ..playlists.files import PlaylistFile
    from ..playlists.matching import Matcher
    from ..playlists.saved import Playlist
    from ..playlists.saved.editing import SavedPlaylists


@dataclass(frozen=True)
class Tracklist:
    """Iterating over it gives beets' items."""

    db: Database = field(repr=False)
    slots: Sequence[Slot]
    name: str = ""
    """Of the playlist that it is, if it is one."""
    chosen: Sequence[int] = ()
    """The tracks that stand for it, if not all do."""
    dismissed: Sequence[int] = ()
    sources: Sequence[bytes] = ()
    """Its names as something that is learned from."""
    file: "PlaylistFile | None" = field(default=None, repr=False)
    append: Callable[[list[int]], Path | None] | None = field(default=None, repr=False)
    """Adds suggestions to the playlist itself, and returns where its previous version is kept."""
    unusable: Sequence[File] = ()
    """Those that ordering has put last, for want of an analysis."""

    @classmethod
    def of(cls, db: Database, ids: Iterable[int], *, suggested: bool = False) -> "Tracklist":
        return cls(db, [Slot(i, suggested) for i in ids])

    def __iter__(self) -> Iterator[Item]:
        items = tracks.items(self.db, ids := self.ids)
        return (items[i] for i in ids if i in items)

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def ids(self) -> list[int]:
        return ids_in(self.slots)

    @property
    def seeds(self) -> Sequence[int]:
        return self.chosen or self.ids

    @property
    def unmatched(self) -> list[str]:
        """The entries that fit no one track of the library."""
        return [readable(slot.unmatched.location) for slot in self.slots if slot.unmatched]

    @property
    def causes(self) -> list[str]:
        """Why they do not, where their spelling shows it."""
        return causes_of(slot.unmatched.location for slot in self.slots if slot.unmatched)

    def seconds(self) -> float:
        found = tracks.by_id(self.db, self.ids)
        known = sum(found[i].length for i in self.ids if i in found)
        return known + sum(slot.unmatched.seconds or 0 for slot in self.slots if slot.unmatched)

    def require_tracks(self) -> None:
        if not self.slots:
            raise SoundalikeError(f"{self.name or 'the selection'} lists no tracks")
        if not self.ids:
            cure = "; ".join(self.causes) or "import its music first"
            raise SoundalikeError(f"no entry of {self.name} is in the library: {cure}")

    def with_seeds(self, ids: Sequence[int]) -> "Tracklist":
        return replace(self, chosen=ids or self.chosen)

    def without_unmatched(self) -> "Tracklist":
        return replace(self, slots=[slot for slot in self.slots if slot.id])

    def plus(self, more: Selection, *, suggested: bool = True) -> "Tracklist":
        added = Tracklist.of(self.db, ids_of(self.db, more), suggested=suggested)
        return replace(self, slots=[*self.slots, *added.slots])

    def is_at(self, path: Path) -> bool:
        return bool(self.file and self.file.is_at(path))

    check_target = staticmethod(check_target)

    def write(self, path: str | Path, *, replace: bool = False) -> Path | None:
        """Write an M3U file. Return where anything of the user's that was there is kept."""
        from ..playlists import files  # Most queries need no parser.

        check_target(path := Path(os.path.expanduser(path)), replace=replace)
        tracks.required(self.db, self.ids)
        return files.write(self.db, path, self.slots, self.file)


def named(db: Database, saved: "SavedPlaylists", name: str | Path) -> Tracklist:
    """Take a file's path, a saved playlist's name, or the name of a file in a playlist folder."""
    path = Path(os.path.expanduser(name))
    if os.path.exists(path) and not path.is_dir():
        return from_file(db, saved.matcher, path)
    if playlist_id := playlists.id_named(db, str(name)):
        return from_saved(saved, saved.open(playlist_id))
    # The name may lack its extension, as MPD's do.
    names = [f"{name}{extension}" for extension in ("", *sorted(PLAYLIST_EXTENSIONS))]
    for root in db.settings.playlists:
        for path in [root] if root.name in names and root.is_file() else map(root.joinpath, names):
            if os.path.isfile(path):
                return from_file(db, saved.matcher, path)
    raise NotFoundError(f"there is no file and no saved playlist named {name}: check the path")


def from_file(db: Database, matcher: "Matcher", given: Path | BinaryIO) -> Tracklist:
    from ..playlists import files, marks, reading

    if isinstance(given, TextIOBase):
        raise SoundalikeError("open the playlist in binary mode, or give its path")
    path = given if isinstance(given, Path) else None
    with naming(name := shown(path) if path else "the standard input"):
        data = (
            reading.playlist_bytes(given) if isinstance(given, Path) else reading.piped_bytes(given)
        )
        origin = path if path and path.is_file() else files.origin_of(db, data)
        file = files.read(db, matcher, data, origin.suffix if origin else "", origin)
        if path and path.suffix.lower() not in {"", *PLAYLIST_EXTENSIONS} and not any(file.tracks):
            raise reading.unknown_kind(path.suffix)
    marks.remember(db, file.marks)
    # The other formats have no place for the mark that keeps suggestions from being learned.
    can_append = path and path.suffix.lower() in M3U_EXTENSIONS and path.is_file()
    return Tracklist(
        db,
        file.slots,
        name,
        # Seeding with what was filled in would let the playlist drift from what was chosen.
        chosen=ids_in(slot for slot in file.slots if not slot.suggested),
        sources=[bytes(origin)] if origin else [],
        file=file,
        append=partial(files.append, db, path, file) if path and can_append else None,
    )


def from_saved(saved: "SavedPlaylists", playlist: "Playlist") -> Tracklist:
    from ..playlists.saved.finding import slots_of

    def append(ids: list[int]) -> None:
        saved.fill(playlist.id, ids)

    entries = sorted(playlist.contents.entries(), key=lambda member: member.key)
    chosen = playlist.ids([member for member in entries if not member.suggested])
    return Tracklist(
        saved.db,
        slots_of(saved.db, playlist),
        playlist.name,
        chosen=spread(chosen or playlist.ids(entries)),
        dismissed=playlist.ids(playlist.contents.dismissals()),
        sources=[source_name(playlist.name), *([bytes(playlist.file)] if playlist.file else [])],
        append=append,
    )


def of_albums(snapshot: Snapshot, album_ids: Sequence[int | None]) -> Tracklist:
    """As suggestions, without the tracks that are excluded or missing."""
    db = snapshot.db
    albums = filter(None, map(db.lib.get_album, filter(None, album_ids)))
    found = tracks.required(db, (item["id"] for album in albums for item in album.items()))
    unwanted = snapshot.unwanted(None)
    ids = [track.id for track in files.playable(db, found) if track.id not in unwanted]
    return Tracklist.of(db, ids, suggested=True)


def in_flow(
    snapshots: Held[Snapshot], given: Tracklist, after: int | None = None, *, dj: bool = False
) -> Tracklist:
    """What has no analysis comes last. `after` is a track that plays just before them."""
    if not given.ids:
        return given
    verifier = Verifier(given.db, snapshots, given.ids)
    tracks.check_found(given.ids, (file.item_id for file in verifier.named))
    snapshot, usable = verifier.snapshot, set(given.ids) - verifier.barred
    known = {t.id: t for t in snapshot.rows.tracks_with_ids(filter(None, [*usable, after]))}
    slots = [(slot, known[slot.id]) for slot in given.slots if slot.id in known]
    order = flow.in_flow(
        snapshot.model["sound"], [t for _, t in slots], known.get(after or 0), dj=dj
    )
    rest = [slot for slot in given.slots if slot.id not in known]
    return replace(given, slots=[slots[i][0] for i in order] + rest, unusable=verifier.unusable)
