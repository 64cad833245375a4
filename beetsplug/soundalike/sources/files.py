"""Learn from the playlist files that the settings name."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path
from typing import TYPE_CHECKING

from ..disk import Stamp, names_under
from ..limits import PLAYLIST_EXTENSIONS
from ..phrases import shown
from ..store.database import Database
from ..store.sources import Source
from . import ALBUM_WEIGHT, Found, Reading

if TYPE_CHECKING:
    from ..playlists.matching import Matcher

# A query looks this far for new playlists, as they may lie among all the music.
QUICK_LOOK_FOLDERS = 200


class Files:
    name, entries = "file", "entries"

    def roots(self, db: Database) -> Sequence[Path]:
        return db.settings.playlists

    def find(self, db: Database, known: Sequence[Source], *, thorough: bool) -> Iterator[Found]:
        # Path objects would take a query too long.
        paths, globs = [os.fsdecode(source.name) for source in known], db.settings.playlists_ignore
        for root in db.settings.playlists:
            theirs = _others_within(db, root)
            for path in _playlists_in(str(root), paths, thorough=thorough):
                if not f"{path}{os.sep}".startswith(theirs) and not (
                    globs and _ignored(Path(path), root, globs)
                ):
                    with suppress(OSError):
                        yield Found(os.fsencode(path), str(Stamp.of(path)))

    def read(self, db: Database, name: bytes, matcher: "Matcher") -> Reading:
        from ..playlists import files, generated, paths, reading

        path = Path(os.fsdecode(name))
        file = files.read(db, matcher, reading.playlist_bytes(path), path.suffix, path)
        chosen = [
            (s, track) for s, track in zip(file.slots, file.tracks, strict=True) if not s.suggested
        ]
        tracks = [track for _, track in chosen if track]
        found = Reading(shown(path.name), len(file.slots), marks=file.marks)
        if writer := generated.writer_of(db, path, tracks[0].id if tracks else None):
            return found._replace(writer=writer)
        # A ripper leaves an album's running order beside its tracks.
        is_album = len({(os.path.dirname(t.path), t.album) for t in tracks}) == 1 and (
            bool(tracks[0].album) and Path(tracks[0].path).parent == path.parent
        )
        unmatched = [slot.unmatched.location for slot, _ in chosen if slot.unmatched]
        return found._replace(
            lists=[([track.id for track in tracks], ALBUM_WEIGHT if is_album else 1)],
            unmatched=sorted(unmatched, key=lambda location: not paths.cause_of(location)),
            suggested=len(file.slots) - len(chosen),
        )


def _playlists_in(root: str, known: Sequence[str], *, thorough: bool) -> Iterator[str]:
    if os.path.isfile(root) or root in known:
        yield root
        return
    inside = os.path.join(root, "")
    found = set(
        names_under(
            root, PLAYLIST_EXTENSIONS, most_folders=None if thorough else QUICK_LOOK_FOLDERS
        )
    )
    unseen = {path for path in known if path not in found and path.startswith(inside)}
    # Folders that hold known playlists are the likeliest to get new ones.
    for folder in sorted(set(map(os.path.dirname, unseen)))[:QUICK_LOOK_FOLDERS]:
        found.update(names_under(folder, PLAYLIST_EXTENSIONS, most_folders=1))
    yield from (path for path in found | unseen if path[path.rfind(os.sep) + 1] != ".")


def _others_within(db: Database, root: Path) -> tuple[str, ...]:
    """Another listener's playlists may lie inside this one's folder."""
    others = (own for name, own in db.settings.listeners.items() if name != db.listener)
    inside = (path for own in others for path in own.playlists if root in path.parents)
    return tuple(f"{path}{os.sep}" for path in inside)


def _ignored(path: Path, root: Path, globs: Sequence[str]) -> bool:
    relative = path.relative_to(root)
    names = [str(path), relative.as_posix(), path.name, *relative.parts]
    return any(fnmatch(name, os.path.expanduser(glob)) for glob in globs for name in names)
