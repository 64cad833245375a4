"""Group the files that hold one recording, the best copy first."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from beets.library import Item
from beets.util import syspath

from ..arrays import Ints, places_in
from ..phrases import counted, shown
from ..recommend import copies
from ..store import files, tracks
from ..store.copies import Recording, recordings
from ..store.database import Database
from ..store.files import File, State
from . import fitting

LOSSLESS = {"AIFF", "ALAC", "APE", "DSD Stream File", "FLAC", "WAVE", "WavPack"}
# Roughly how many bits of MP3 sound as good as one of these.
EFFICIENCY = {"AAC": 1.3, "Musepack": 1.2, "OGG": 1.3, "Opus": 1.6}
MANY_PAIRS = 50  # Fewer are decoded too quickly to need a message.

Pair = tuple[int, int]


class Duplicates(NamedTuple):
    groups: list[list[Item]]
    unanalysed: int
    """How many of the tracks have no current analysis, and so were not compared."""
    left_out: list[File]
    """Possible copies whose files are missing, have changed, or could not be read."""


def find(db: Database, item_ids: Sequence[int] | None, notify: Callable[[str], None]) -> Duplicates:
    files.require_analyses(db)
    rows = recordings(db, item_ids)
    total = tracks.count(db) if item_ids is None else len(set(item_ids))
    unanalysed = total - sum(len(row.item_ids) for row in rows)

    likely = _likely_pairs(db, rows)
    shared = (place for place, row in enumerate(rows) if len(row.item_ids) > 1)
    involved = {*shared, *(place for pair in likely for place in pair)}
    intact, left_out = _survey(db, {place: rows[place] for place in involved})

    # Stored values cannot tell a copy from a version with one more part, so each pair is decoded.
    pairs = {(a, b): (intact[a][0], intact[b][0]) for a, b in likely if intact[a] and intact[b]}
    if len(pairs) >= MANY_PAIRS:
        notify(f"Decoding parts of {counted(len(pairs), 'pair')} of files to compare them.")
    verdicts = dict(zip(pairs, _compare(db, list(pairs.values())), strict=True))
    left_out += [
        one._replace(problem=f"it or {shown(other.path)} cannot be decoded")
        for pair, (one, other) in pairs.items()
        if verdicts[pair] is None
    ]

    group_of = _groups(len(rows), [pair for pair, is_same in verdicts.items() if is_same])
    grouped: defaultdict[int, list[File]] = defaultdict(list)
    for place, found in intact.items():
        grouped[group_of[place]] += found
    return Duplicates(_ranked(db, grouped.values()), unanalysed, left_out)


def _is_lossless(item: Item) -> bool:
    # A WAVE file of four bits a sample is compressed, and DSD has one.
    return item.format in LOSSLESS and not 1 < item.bitdepth < 8


def _quality(item: Item) -> tuple[float, ...]:
    """Greater for the better copy, as far as its format tells."""
    if _is_lossless(item):
        return True, item.channels, item.bitdepth * item.samplerate
    return False, item.channels, item.bitrate * EFFICIENCY.get(item.format, 1)


def _likely_pairs(db: Database, rows: Sequence[Recording]) -> list[Pair]:
    seconds = np.array([row.seconds for row in rows])
    pairs = copies.by_fingerprint(seconds, copies.packed([row.fingerprint for row in rows]))
    if (is_inexact := np.array([row.has_variable_rate for row in rows], bool)).any():
        model = fitting.for_query(db)
        sound = model["sound"][places_in(model["analysis_id"], [row.analysis_id for row in rows])]
        pairs = np.concatenate([pairs, copies.by_sound(seconds, sound, is_inexact)])
    return [(first, second) for first, second in pairs.tolist()]


def _survey(db: Database, rows: dict[int, Recording]) -> tuple[dict[int, list[File]], list[File]]:
    """Each row's files that are as they were analysed, and the others.

    A user who trusted any other to be a copy might delete the only one.
    """
    place_of = {item_id: place for place, row in rows.items() for item_id in row.item_ids}
    intact: dict[int, list[File]] = {place: [] for place in rows}
    others = []
    for file in files.survey(db, place_of):
        place = place_of[file.item_id]
        if file.state is State.ANALYSED and file.analysis_id == rows[place].analysis_id:
            intact[place].append(file)
        else:
            others.append(file._replace(problem=file.problem or "changed since it was analysed"))
    return intact, others


def _compare(db: Database, pairs: Sequence[tuple[File, File]]) -> list[bool | None]:
    if not pairs:
        return []
    from ..analysis.workers import Workers  # Loads the decoder.

    return Workers(db.settings).compare(pairs)


def _groups(count: int, pairs: Sequence[Pair]) -> Ints:
    """A number for each row, shared by those that the pairs join."""
    from scipy.sparse import coo_array, csgraph

    first, second = np.array(pairs, np.int32).reshape(-1, 2).T
    links = coo_array((np.ones(len(pairs)), (first, second)), shape=(count, count))
    return np.asarray(csgraph.connected_components(links, directed=False)[1])


def _ranked(db: Database, groups: Iterable[list[File]]) -> list[list[Item]]:
    several = [_distinct(group) for group in groups if len(group) > 1]
    items = tracks.items(db, [i for ids in several if len(ids) > 1 for i in ids])
    ranked = (
        sorted((items[i] for i in sorted(ids) if i in items), key=_quality, reverse=True)
        for ids in several
    )
    return sorted((group for group in ranked if len(group) > 1), key=lambda group: group[0].path)


def _distinct(group: Sequence[File]) -> list[int]:
    """An item id for each file on disk. A link or a second item for one file is no spare copy."""
    ids: dict[tuple[int, int], int] = {}
    for file in sorted(group, key=lambda file: os.path.islink(syspath(file.path))):
        with suppress(OSError):
            status = os.stat(syspath(file.path))
            ids.setdefault((status.st_dev, status.st_ino), file.item_id)
    return list(ids.values())
