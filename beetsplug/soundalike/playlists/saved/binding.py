"""How a saved playlist stands to its file, and taking in a new version of the file."""

import os
from collections.abc import Hashable, Iterable
from hashlib import sha256
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec import structs

from ...errors import SoundalikeError, naming
from ...limits import M3U_EXTENSIONS, MOST_ENTRIES
from ...store import tracks
from ...store.database import Database
from ...store.marks import Marks
from ...track import Track
from .. import Entry, files, generated, mending, rewriting, styles
from ..contents import Contents, Member, Order, Reference, Spelling
from ..edits import Edit
from ..matching import Matcher
from ..mending import Mender
from ..pairing import merged, paired
from ..paths import PathStyle
from ..reading import parse_exactly, playlist_bytes, readable_entry
from ..rewriting import Frame
from ..text import is_legacy, readable
from . import Playlist

State = Literal["saved", "unsaved", "outdated", "changed", "gone"]


class Version(NamedTuple):
    """What a file holds. The members' keys are their places in it, from 1."""

    digest: str
    frame: Frame | None
    members: list[Member]
    marks: Marks | None

    def contents(self) -> Contents:
        contents = Contents(self.members, len(self.members), self.frame)
        contents.filed = contents.order()
        return contents


def digest_of(data: bytes) -> str:
    return sha256(data).hexdigest()


def read(db: Database, matcher: Matcher, name: Path, data: bytes, path: Path | None) -> Version:
    """`path` is where the file lies, if that is known."""
    with naming(name):
        file = files.read(db, matcher, data, name.suffix, path, most_entries=MOST_ENTRIES)
    automatic = bool(path and is_generated(db, path, file.tracks))
    if name.suffix.lower() in M3U_EXTENSIONS:
        frame, blocks = rewriting.split(data)
    else:
        frame, blocks = None, list(map(Frame().block, file.entries))
    members: list[Member] = []
    entries = map(readable_entry, file.entries)
    for entry, track, slot, block in zip(entries, file.tracks, file.slots, blocks, strict=True):
        song = (
            Reference.to(track)
            if track
            else Reference(entry.label, entry.seconds or 0, entry.location)
        )
        member = Member(len(members) + 1, song, automatic or slot.suggested)
        member.spelling = spelling_of(entry, block, track)
        members.append(member)
    return Version(digest_of(data), frame, members, file.marks)


def spelling_of(entry: Entry, block: bytes, track: Track | None) -> Spelling:
    label = readable(entry.label)
    from_tags = bool(track and label == track.label)
    path = track.stored_path if track else b""
    return Spelling(readable(entry.location), path, block, label, from_tags)


def is_generated(db: Database, path: Path, members: Iterable[Track | None]) -> bool:
    return bool(generated.writer_of(db, path, next((one.id for one in members if one), None)))


def state_of(db: Database, playlist: Playlist, matcher: Matcher) -> State | None:
    """This also brings the playlist up to date with a file that has only followed moved songs."""
    contents = playlist.contents
    if not (path := playlist.file):
        return None
    if not os.path.isfile(path):
        return "gone"
    try:
        data = playlist_bytes(path)
        if digest_of(data) != playlist.file_digest and not _follow_moves(db, playlist, path, data):
            return "changed"
        if contents.filed is None:  # Stored by release 0.1.0, which kept less of the file.
            bind(playlist, read(db, matcher, path, data, path))
    except SoundalikeError:
        return "changed"
    if has_edits(playlist):
        return "unsaved"
    mender = mender_for(db, playlist, path)
    return (
        "outdated" if any(mended(db, playlist, m, mender) for m in contents.entries()) else "saved"
    )


def has_edits(playlist: Playlist) -> bool:
    contents = playlist.contents
    return playlist.unsaved if contents.filed is None else contents.order() != contents.filed


def mender_for(db: Database, playlist: Playlist, path: Path) -> Mender:
    """For writing to `path` in the style of the playlist's file."""

    def style() -> PathStyle:
        if not (playlist.file and playlist.contents.frame):
            return styles.configured_style(db, path)
        spellings = [m.spelling for m in playlist.contents.members if m.spelling]
        pairs = [(s.location, db.path_of(s.path)) for s in spellings if s.path]
        own = styles.own_style(db, playlist.file, pairs)
        beside = own.base == styles.folder_of(playlist.file) != db.music_folder
        return own._replace(base=styles.folder_of(path)) if beside else own

    return Mender(styles.bases_of(db, path), style)


def mended(db: Database, playlist: Playlist, member: Member, mender: Mender) -> Entry | None:
    """The member's entry in the file with a new path or label, if it needs one."""
    spelling, track = member.spelling, playlist.found.get(member.key)
    if not (spelling and track):
        return None
    moved = spelling.path not in {b"", track.stored_path}
    location = mender.location(spelling.location, track.path, moved=moved)
    label = mending.label(
        spelling.label, track.label, spelling.location, from_tags=spelling.from_tags
    )
    if (location, label) == (spelling.location, spelling.label):
        return None
    # A line of an unknown code page may be right, and only look wrong.
    entry = old = member.spelled() or Entry("")
    is_windows_1252 = spelling.from_tags and is_legacy(old.label)
    if location != spelling.location and (moved or is_windows_1252 or not is_legacy(old.location)):
        entry = entry._replace(location=location)
    if label != spelling.label and (spelling.from_tags or not is_legacy(old.label)):
        entry = entry._replace(label=label)
    return None if entry == old else entry


def take_in(playlist: Playlist, version: Version, *, merge: bool) -> Edit | None:
    """Make the playlist what its file holds, or make the file's changes in it too."""
    contents = playlist.contents
    base, ours = dict(_filed(playlist)), dict(contents.order())
    theirs = wanted = dict(bind(playlist, version))
    if merge:
        remarked = {key: mark for key, mark in theirs.items() if mark != base.get(key)}
        suggested = ours | remarked
        wanted = {key: suggested[key] for key in merged(list(base), list(ours), list(theirs))}
    return contents.become(wanted)


def bind(playlist: Playlist, version: Version) -> Order:
    """Note how the file has each member. Those that are new to the playlist come as removed."""
    contents, places = playlist.contents, {k: i for i, (k, _) in enumerate(_filed(playlist))}
    known = sorted(
        (member for member in contents.members if not member.dismissed),
        key=lambda member: (places.get(member.key, len(places)), bool(member.removed_at)),
    )

    def signs(member: Member, track: Track | None = None) -> list[Hashable]:
        song = Reference.to(track) if track else member.song
        return [*song.signs(), member.spelling and member.spelling.location]

    pairs = paired(
        [signs(m, playlist.found.get(m.key)) for m in known], [*map(signs, version.members)]
    )
    for member in known:  # The file has its own say on comments now.
        if member.spelling:
            lines = rewriting.without_comments(member.spelling.lines)
            member.spelling = structs.replace(member.spelling, lines=lines)
    filed = []
    for place, theirs in enumerate(version.members):
        member = known[pairs[place]] if place in pairs else contents.shelve(theirs.song)
        member.spelling = theirs.spelling and carried_over(member.spelling, theirs.spelling)
        filed.append((member.key, theirs.suggested))
    contents.frame, contents.filed = version.frame, filed
    playlist.file_digest = version.digest
    return filed


def carried_over(old: Spelling | None, new: Spelling) -> Spelling:
    """What was known of a line still holds while the line is the same."""
    if old and old.location == new.location:
        new = structs.replace(new, path=new.path or old.path)
    if old and old.label == new.label:
        new = structs.replace(new, from_tags=new.from_tags or old.from_tags)
    return new


def _filed(playlist: Playlist) -> Order:
    """The file's entries. Where they were not stored, they are those that it spells."""
    contents = playlist.contents
    if contents.filed is not None:
        return contents.filed
    members = contents.members if playlist.unsaved else contents.entries()
    return [(member.key, member.suggested) for member in members if member.spelling]


def _follow_moves(db: Database, playlist: Playlist, path: Path, data: bytes) -> bool:
    """Accept a file in which only paths differ, and lead to the same songs."""
    by_key = {member.key: member for member in playlist.contents.members}
    members = [by_key[key] for key, _ in _filed(playlist)]
    old = [member.spelling or Spelling("", b"") for member in members]
    new = parse_exactly(data, path.suffix)
    if len(new) != len(old) or path.suffix.lower() not in M3U_EXTENSIONS:
        return False
    earlier = [(rewriting.entry_in(one.lines) or one).location for one in old]
    if digest_of(rewriting.relocated(data, earlier)) != playlist.file_digest:
        return False
    # Songs that were removed on the page have not been looked for.
    now = tracks.by_id(db, (member.song.item_id for member in members))
    mender, followed = mender_for(db, playlist, path), []
    for member, spelling, entry in zip(members, old, new, strict=True):
        if (location := readable(entry.location)) != spelling.location:
            track = playlist.found.get(member.key) or now.get(member.song.item_id)
            if not (track and mender.leads_to(location, track.path)):
                return False
            lines = rewriting.relocated(spelling.lines, [entry.location])
            spelling = structs.replace(
                spelling, location=location, path=track.stored_path, lines=lines
            )
        followed.append(spelling)
    for member, spelling in zip(members, followed, strict=True):
        member.spelling = spelling
    playlist.file_digest = digest_of(data)
    return True
