"""Propose labels for a field, and remember which values were our own proposals."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from beets.dbcore import types
from beets.library import Item

from ..errors import SoundalikeError
from ..model import row_count
from ..model.propagation import UNKNOWN
from ..names import plain
from ..recommend.tagging import propose
from .collection import StoredCollection
from .database import LINKED, Database, as_text
from .items import field_sql, is_flexible, stored_name
from .tracks import first_value
from .verifying import misranked

# A guessed identifier would make other plugins fetch another song's tags.
NO_LABELS = re.compile(r"^(mb_|acoustid_)|_ids?$|^(format|isrc|asin|barcode|catalognum|lyrics)$")
FEWEST_LABELS = 2
FEWEST_LABELLED = 10


class Proposal(NamedTuple):
    item_id: int
    value: str
    confidence: float


def field_named(name: str) -> str:
    field = stored_name(name)
    stored = field in Item._fields or is_flexible(field)
    is_text = isinstance(Item._type(field), types.Default | types.BaseString)
    if not (stored and is_text and field.isidentifier()) or NO_LABELS.search(field):
        raise SoundalikeError(f"{name} is not a field that holds a track's label, as genre does")
    return field


def proposals(
    db: Database, field: str, item_ids: Collection[int] | None, least_confidence: float
) -> tuple[list[Proposal], int]:
    """Return the proposals, and how many analysed tracks lack a value."""
    collection = StoredCollection(db)
    tracks, values = collection.tracks, _values(db, field)
    ids = [i for i in values if i not in tracks.excluded]
    row_of = dict(zip(ids, tracks.row_of_each(np.array(ids, int)).tolist(), strict=True))
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    codes: dict[str, int] = {}
    key_of = cache(plain)
    labels = np.full(row_count(collection.model), UNKNOWN)
    for item_id, row in row_of.items():
        value, is_ours = values[item_id]
        if value and not is_ours and row >= 0:
            spellings[key := key_of(value)][value] += 1
            labels[row] = codes.setdefault(key, len(codes))
    if len(codes) < FEWEST_LABELS or np.count_nonzero(labels != UNKNOWN) < FEWEST_LABELLED:
        raise SoundalikeError(
            f"too little to learn from: set {field} on {FEWEST_LABELLED} or more analysed tracks, "
            f"with {FEWEST_LABELS} or more different values"
        )
    names = [spelled.most_common(1)[0][0] for spelled in spellings.values()]
    guesses, chances = propose(collection.model, labels, collection.taste.tags.album)
    lacking = {
        i: row
        for i, row in row_of.items()
        if row >= 0 and not values[i][0] and (item_ids is None or i in item_ids)
    }
    sure = tracks.with_ids(i for i, row in lacking.items() if chances[row] >= least_confidence)
    wrong = {file.item_id for file in misranked(db, collection, sure)}
    return [
        Proposal(track.id, names[guesses[track.row]], float(chances[track.row]))
        for track in sure
        if track.id not in wrong
    ], len(lacking)


def _values(db: Database, field: str) -> dict[int, tuple[str, bool]]:
    """Each analysed item's first value, and whether we proposed it."""
    sql, names = field_sql(field)
    rows = db.rows(
        f"""SELECT items.id, audio_key, items.added, {as_text(sql)} FROM items
            JOIN soundalike_files f ON {LINKED} JOIN soundalike_analyses a ON a.id = analysis_id""",
        *(*names, db.version),
    )
    proposed = db.rows("SELECT * FROM soundalike_proposals WHERE field = ?", field)
    # The audio key outlasts a fresh import, and the date added outlasts `beet replace`.
    ours = {(row[mark], plain(row["value"])) for row in proposed for mark in ("audio_key", "added")}
    values, key_of = {}, cache(plain)
    for item_id, audio_key, added, text in rows:
        value = first_value(text).strip()
        values[item_id] = value, not ours.isdisjoint((m, key_of(value)) for m in (audio_key, added))
    return values


def remember(db: Database, field: str, accepted: Sequence[Proposal]) -> None:
    """Do this before the values are set, so that a crash leaves none that pass for the user's.

    `beet update` can copy a value to the rest of an album, so it is noted for those too.
    """
    sql, names = field_sql(field)
    with db.writing() as tx:
        tx.mutate_many(
            f"""REPLACE INTO soundalike_proposals SELECT audio_key, ?, ?, items.added FROM items
                JOIN soundalike_files f ON item_id = items.id
                JOIN soundalike_analyses a ON a.id = analysis_id
                WHERE (items.id = ? OR album_id = (SELECT album_id FROM items WHERE id = ?))
                    AND trim({as_text(sql)}) = ''
            """,
            [(field, value, item_id, item_id, *names) for item_id, value, _ in accepted],
        )
