"""Draw the day's mixes from the library, and keep their folder."""

import os
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..audio import traits
from ..disk import files_under, write_file
from ..errors import SoundalikeError, writing_to
from ..limits import M3U_EXTENSIONS
from ..playlists import marks, styles
from ..playlists.reading import playlist_bytes
from ..playlists.writing import free_path, m3u
from ..recommend import mixes
from ..recommend.rules import Rules
from ..store import files, tracks
from ..store.database import Database
from ..track import Track
from .held import Held
from .snapshot import Snapshot
from .tracklists import Tracklist
from .verifying import Verifier

FOLDER = "Soundalike Mixes"

MARK = b"#SOUNDALIKE-MIX:"


class Mix(NamedTuple):
    name: str
    tracks: Tracklist


def draw(db: Database, snapshots: Held[Snapshot], count: int, rules: Rules) -> list[Mix]:
    verifier = Verifier(db, snapshots)
    if files.all_seem_missing(db):
        raise SoundalikeError("the music's files are missing: mount their drive, and try again")
    while True:
        drawn = _draw(verifier.snapshot, verifier.barred, count, rules)
        if verifier.confirm([track for mix in drawn for track in mix]):
            break
    if not drawn:
        raise SoundalikeError("too few tracks for a mix: analyse more music")
    return [
        Mix(_name(verifier.snapshot, mix), Tracklist.of(db, (t.id for t in mix), suggested=True))
        for mix in drawn
    ]


def _name(snapshot: Snapshot, mix: Sequence[Track]) -> str:
    strengths = snapshot.recordings.traits([track.row for track in mix])
    return mixes.name_of(mix, traits.in_common(strengths))


def _draw(snapshot: Snapshot, barred: set[int], count: int, rules: Rules) -> list[list[Track]]:
    barred = barred | snapshot.rows.excluded

    def tracks_at(rows: Ints) -> list[Track]:
        allowed = [track for track in snapshot.rows.tracks_at(rows) if track.id not in barred]
        return files.playable(snapshot.db, allowed)

    rows, favour = snapshot.rows.of_other_items(barred), _favour(snapshot)
    return list(mixes.draw(snapshot.model, rows, favour, tracks_at, count=count, rules=rules))


def _favour(snapshot: Snapshot) -> Floats:
    """High for a track that is well rated or long unplayed, by `mpdstats`' fields."""
    ratings, played = (_by_row(snapshot, field) for field in ("rating", "last_played"))
    ratings[ratings == 0] = np.nan  # Players use 0 for "not rated".
    return (mixes.ranks(ratings) - mixes.ranks(np.nan_to_num(played))) / 2


def _by_row(snapshot: Snapshot, field: str) -> Floats:
    ids, numbers = np.array(tracks.numbers(snapshot.db, field), float).reshape(-1, 2).T
    rows = snapshot.rows.of_each_item(ids.astype(int))
    values = np.full(len(snapshot.rows.analysis_ids), np.nan)
    values[rows[rows >= 0]] = numbers[rows >= 0]
    return values


def write(db: Database, drawn: Sequence[Mix]) -> list[Path]:
    """Put these in place of the earlier mixes, leaving any file that someone has touched."""
    folder = styles.folder_for_new(db) / FOLDER
    with writing_to(folder):
        folder.mkdir(exist_ok=True)
    earlier = set(filter(_is_ours, files_under(folder, M3U_EXTENSIONS, most_folders=1)))
    written, seen = [], []
    for name, mix in drawn:
        path = free_path(folder, name, lambda p: not os.path.lexists(p) or (p in earlier))
        earlier.discard(path)
        entries = styles.entries_for(db, styles.configured_style(db, path), mix.slots)
        write_file(path, data := _signed(path.name, m3u(entries)))
        seen.append(marks.of(db, path, data, mix.slots))
        written.append(path)
    for path in filter(_is_ours, earlier):
        with writing_to(path):
            path.unlink(missing_ok=True)
    marks.remember(db, *seen, gone=list(map(bytes, earlier)))
    return written


def _is_ours(path: Path) -> bool:
    """Whether this plugin wrote the file, and nobody has touched it since."""
    with suppress(SoundalikeError):
        data = playlist_bytes(path)
        return not path.is_symlink() and data == _signed(path.name, data.rpartition(MARK)[0])
    return False


def _signed(name: str, data: bytes) -> bytes:
    """The file's name counts too, so that renaming a mix keeps it."""
    normal = unicodedata.normalize("NFC", name).encode(errors="replace")
    return data + MARK + sha256(normal + data).hexdigest()[:32].encode() + b"\n"
