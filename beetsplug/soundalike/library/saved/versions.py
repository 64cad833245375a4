"""How a saved playlist stands to its file, and taking in a new version of the file."""

import os
import zlib
from collections.abc import Hashable, Iterable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec import structs

from ...errors import SoundalikeError, naming
from ...playlists import M3U_EXTENSIONS, Entry, mending, rewriting
from ...playlists.editing import MOST_MEMBERS, Contents, Edit, Member, Order, Song, Spelling
from ...playlists.mending import Mender
from ...playlists.pairing import merged, paired
from ...playlists.paths import PathStyle
from ...playlists.reading import parse_exactly, playlist_bytes, readable_entry
from ...playlists.rewriting import Frame
from ...playlists.text import is_legacy, readable
from .. import listings, marks, playlists
from ..database import Database
from ..finder import Finder
from ..listings import Listing
from ..marks import Marks
from ..sources import generated
from . import store
from .finding import Opened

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


def read(db: Database, finder: Finder, name: Path, data: bytes, path: Path | None) -> Version:
    """`path` is where the file lies, if that is known."""
    with naming(name):
        spelled = parse_exactly(data, name.suffix)
        if len(spelled) > MOST_MEMBERS:
            raise SoundalikeError(f"it has over {MOST_MEMBERS:,} entries")
    entries = list(map(readable_entry, spelled))
    found = finder.listings(path, entries)
    slots, seen = marks.recall(db, path, data, playlists.slots_for(entries, found))
    automatic = bool(path and is_generated(db, path, found))
    is_m3u = name.suffix.lower() in M3U_EXTENSIONS
    frame, blocks = rewriting.split(data) if is_m3u else (None, list(map(Frame().block, spelled)))
    members: list[Member] = []
    for entry, listing, slot, block in zip(entries, found, slots, blocks, strict=True):
        song = listing.song() if listing else Song(entry.label, entry.seconds or 0, entry.location)
        member = Member(len(members) + 1, song, automatic or playlists.is_suggested(slot))
        member.spelling = spelling_of(entry, block, listing)
        members.append(member)
    return Version(digest_of(data), frame, members, seen)


def spelling_of(entry: Entry, block: bytes, listing: Listing | None) -> Spelling:
    label = readable(entry.label)
    from_tags = bool(listing and label == listing.label)
    path = listing.stored_path if listing else b""
    return Spelling(readable(entry.location), path, block, label, from_tags)


def is_generated(db: Database, path: Path, members: Iterable[Listing | None]) -> bool:
    return bool(generated.writer_of(db, path, next((one.id for one in members if one), None)))


def revision(db: Database) -> str:
    """Changes with the file of any saved playlist."""
    stamps = []
    for path in sorted({one.file for one in store.summaries(db) if one.file}):
        with suppress(OSError):
            status = path.stat()
            stamps.append((path, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    return str(zlib.crc32(ascii(stamps).encode()))


def state_of(db: Database, opened: Opened, finder: Finder) -> State | None:
    """This also brings `opened` up to date with a file that has only followed moved songs."""
    playlist, contents = opened.playlist, opened.playlist.contents
    if not (path := playlist.file):
        return None
    if not os.path.isfile(path):
        return "gone"
    try:
        data = playlist_bytes(path)
        if digest_of(data) != playlist.file_digest and not _follow_moves(db, opened, path, data):
            return "changed"
        if contents.filed is None:  # Stored by release 0.1.0, which kept less of the file.
            bind(opened, read(db, finder, path, data, path))
    except SoundalikeError:
        return "changed"
    if has_edits(opened):
        return "unsaved"
    mender = mender_for(db, opened, path)
    return "outdated" if any(mended(db, opened, m, mender) for m in contents.entries()) else "saved"


def has_edits(opened: Opened) -> bool:
    contents = opened.playlist.contents
    return opened.playlist.unsaved if contents.filed is None else contents.order() != contents.filed


def mender_for(db: Database, opened: Opened, path: Path) -> Mender:
    """For writing to `path` in the style of the playlist's file."""
    playlist = opened.playlist

    def style() -> PathStyle:
        if not (playlist.file and playlist.contents.frame):
            return playlists.configured_style(db, path)
        spellings = [m.spelling for m in playlist.contents.members if m.spelling]
        pairs = [(s.location, str(db.file_at(s.path))) for s in spellings if s.path]
        own = playlists.own_style(db, playlist.file, pairs)
        beside = own.base == playlists.folder_of(playlist.file) != playlists.music_folder(db)
        return own._replace(base=playlists.folder_of(path)) if beside else own

    return Mender(playlists.bases_of(db, path), style)


def mended(db: Database, opened: Opened, member: Member, mender: Mender) -> Entry | None:
    """The member's entry in the file with a new path or label, if it needs one."""
    spelling, listing = member.spelling, opened.found.get(member.key)
    if not (spelling and listing):
        return None
    moved = spelling.path not in {b"", listing.stored_path}
    location = mender.location(spelling.location, str(db.file_at(listing.stored_path)), moved=moved)
    label = mending.label(
        spelling.label, listing.label, spelling.location, from_tags=spelling.from_tags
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


def take_in(opened: Opened, version: Version, *, merge: bool) -> Edit | None:
    """Make the playlist what its file holds, or make the file's changes in it too."""
    contents = opened.playlist.contents
    base, ours = dict(_filed(opened)), dict(contents.order())
    theirs = wanted = dict(bind(opened, version))
    if merge:
        remarked = {key: mark for key, mark in theirs.items() if mark != base.get(key)}
        suggested = ours | remarked
        wanted = {key: suggested[key] for key in merged(list(base), list(ours), list(theirs))}
    return contents.become(wanted)


def bind(opened: Opened, version: Version) -> Order:
    """Note how the file has each member. Those that are new to the playlist come as removed."""
    contents, places = opened.playlist.contents, {k: i for i, (k, _) in enumerate(_filed(opened))}
    known = sorted(
        (member for member in contents.members if not member.dismissed),
        key=lambda member: (places.get(member.key, len(places)), bool(member.removed_at)),
    )

    def signs(member: Member, listing: Listing | None = None) -> list[Hashable]:
        song = listing.song() if listing else member.song
        return [*song.signs(), member.spelling and member.spelling.location]

    pairs = paired(
        [signs(m, opened.found.get(m.key)) for m in known], [*map(signs, version.members)]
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
    opened.playlist.file_digest = version.digest
    return filed


def carried_over(old: Spelling | None, new: Spelling) -> Spelling:
    """What was known of a line still holds while the line is the same."""
    if old and old.location == new.location:
        new = structs.replace(new, path=new.path or old.path)
    if old and old.label == new.label:
        new = structs.replace(new, from_tags=new.from_tags or old.from_tags)
    return new


def _filed(opened: Opened) -> Order:
    """The file's entries. Where they were not stored, they are those that it spells."""
    playlist, contents = opened.playlist, opened.playlist.contents
    if contents.filed is not None:
        return contents.filed
    members = contents.members if playlist.unsaved else contents.entries()
    return [(member.key, member.suggested) for member in members if member.spelling]


def _follow_moves(db: Database, opened: Opened, path: Path, data: bytes) -> bool:
    """Accept a file in which only paths differ, and lead to the same songs."""
    by_key = {member.key: member for member in opened.playlist.contents.members}
    members = [by_key[key] for key, _ in _filed(opened)]
    old = [member.spelling or Spelling("", b"") for member in members]
    new = parse_exactly(data, path.suffix)
    if len(new) != len(old) or path.suffix.lower() not in M3U_EXTENSIONS:
        return False
    earlier = [(rewriting.entry_in(one.lines) or one).location for one in old]
    if digest_of(rewriting.relocated(data, earlier)) != opened.playlist.file_digest:
        return False
    # Songs that were removed on the page have not been looked for.
    now = listings.with_ids(db, (member.song.item_id for member in members))
    mender, followed = mender_for(db, opened, path), []
    for member, spelling, entry in zip(members, old, new, strict=True):
        if (location := readable(entry.location)) != spelling.location:
            track = opened.found.get(member.key) or now.get(member.song.item_id)
            if not (track and mender.leads_to(location, str(db.file_at(track.stored_path)))):
                return False
            lines = rewriting.relocated(spelling.lines, [entry.location])
            spelling = structs.replace(
                spelling, location=location, path=track.stored_path, lines=lines
            )
        followed.append(spelling)
    for member, spelling in zip(members, followed, strict=True):
        member.spelling = spelling
    opened.playlist.file_digest = digest_of(data)
    return True
