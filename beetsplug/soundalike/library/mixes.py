"""Draw the day's mixes from the library, and keep their folder."""

import os
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..errors import SoundalikeError, writing_to
from ..model import row_count
from ..playlists import M3U_EXTENSIONS, signing, writing
from ..playlists.naming import free_path
from ..playlists.reading import playlist_bytes
from ..recommend import mixes
from ..recommend.rules import Rules
from ..recommend.tracks import Track
from ..replacing import write_file
from ..walking import files_under
from . import files, marks, playlists
from .collection import StoredCollection
from .database import Database
from .items import ATTRIBUTE
from .tracks import Tracks
from .verifying import until_verified, with_files

FOLDER = "Soundalike Mixes"


class Mix(NamedTuple):
    name: str
    item_ids: list[int]


def draw(db: Database, *, count: int, rules: Rules) -> list[Mix]:
    def attempt(collection: StoredCollection, lost: set[int]) -> tuple[list[Mix], list[Track]]:
        tracks, barred = collection.tracks, lost | collection.tracks.excluded
        model, rows, favour = collection.model, tracks.rows_except(barred), _favour(db, collection)
        tracks_at = partial(_candidates, db, tracks, barred)
        drawn = list(mixes.draw(model, rows, favour, tracks_at, count=count, rules=rules))
        named = [Mix(mixes.name_of(mix), [track.id for track in mix]) for mix in drawn]
        return named, [track for mix in drawn for track in mix]

    files.require_analyses(db)
    if files.all_seem_missing(db):
        raise SoundalikeError("the music's files are missing: mount their drive, and try again")
    return until_verified(db, StoredCollection(db), partial(StoredCollection, db), attempt)


def _candidates(db: Database, tracks: Tracks, barred: set[int], rows: Ints) -> list[Track]:
    return with_files(db, [track for track in tracks.at_rows(rows) if track.id not in barred])


def _favour(db: Database, collection: StoredCollection) -> Floats:
    """High for a track that is well rated or long unplayed, by `mpdstats`' fields."""
    ratings, played = (_by_row(db, collection, field) for field in ("rating", "last_played"))
    ratings[ratings == 0] = np.nan  # Players use 0 for "not rated".
    return (mixes.ranks(ratings) - mixes.ranks(np.nan_to_num(played))) / 2


def _by_row(db: Database, collection: StoredCollection, field: str) -> Floats:
    found = db.rows(
        f"""SELECT id, CAST(coalesce({ATTRIBUTE}) AS REAL) AS number FROM items
            WHERE number IS NOT NULL""",
        *(field, field),
    )
    ids, numbers = np.array(found, float).reshape(-1, 2).T
    rows = collection.tracks.row_of_each(ids.astype(int))
    values = np.full(row_count(collection.model), np.nan)
    values[rows[rows >= 0]] = numbers[rows >= 0]
    return values


def write(db: Database, drawn: Sequence[Mix]) -> list[Path]:
    """Put these in place of the earlier mixes, leaving any file that someone has touched."""
    folder = playlists.folder_for_new(db) / FOLDER
    with writing_to(folder):
        folder.mkdir(exist_ok=True)
    earlier = set(filter(_is_ours, files_under(folder, M3U_EXTENSIONS, most_folders=1)))
    written, seen = [], []
    for name, item_ids in drawn:
        path = free_path(folder, name, lambda p: not os.path.lexists(p) or (p in earlier))
        earlier.discard(path)
        style = playlists.configured_style(db, path)
        slots = [(i, True) for i in item_ids]
        data = signing.signed(path.name, writing.m3u(playlists.entries_for(db, style, slots)))
        write_file(path, data)
        seen.append(marks.of(db, path, data, slots))
        written.append(path)
    for path in filter(_is_ours, earlier):
        with writing_to(path):
            path.unlink(missing_ok=True)
    marks.remember(db, *seen, gone=list(map(bytes, earlier)))
    return written


def _is_ours(path: Path) -> bool:
    with suppress(SoundalikeError):
        return not path.is_symlink() and signing.is_untouched(path.name, playlist_bytes(path))
    return False
