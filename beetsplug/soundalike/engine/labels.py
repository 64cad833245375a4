"""Propose labels, such as genres, for the tracks that lack one, and set those that are accepted."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from beets.dbcore import types
from beets.library import Item
from beets.util import syspath

from .. import limits
from ..audio.measures import KEYS
from ..errors import SoundalikeError
from ..model.labels import UNKNOWN, propose
from ..names import plain
from ..phrases import shown
from ..store import labels, tracks
from ..store.database import Database
from ..store.queries import is_flexible, stored_name
from ..track import Track
from . import filetags, verifying
from .held import Held
from .snapshot import Snapshot

# A guessed identifier would make other plugins fetch another song's tags.
NO_LABELS = re.compile(r"^(mb_|acoustid_)|_ids?$|^(format|isrc|asin|barcode|catalognum|lyrics)$")
MEASURED = "bpm", "initial_key"
FEWEST_LABELS = 2
FEWEST_LABELLED = 10


class Proposal(NamedTuple):
    item: Item
    value: str | int
    confidence: float | None
    """None for a value that was measured."""


class Labeller:
    def __init__(self, db: Database, snapshots: Held[Snapshot], name: str) -> None:
        self._db, self._snapshots, self.field = db, snapshots, stored_name(name)
        stored = self.field in Item._fields or is_flexible(self.field)
        is_text = isinstance(Item._type(self.field), types.Default | types.BaseString)
        is_label = (
            stored and is_text and self.field.isidentifier() and not NO_LABELS.search(self.field)
        )
        if not (is_label or self.field in MEASURED):
            raise SoundalikeError(
                f"{name} is not a field that holds a track's label, as genre does"
            )

    def propose(
        self, item_ids: Collection[int] | None, confidence: float
    ) -> tuple[list[Proposal], int]:
        """Return the proposals that are this sure, and how many analysed tracks lack a value."""
        limits.CONFIDENCE.check("confidence", confidence)
        snapshot, values = self._snapshots.get(), labels.values(self._db, self.field)
        ids = [i for i in values if i not in snapshot.rows.excluded]
        rows = snapshot.rows.of_each_item(np.array(ids, int)).tolist()
        row_of = {i: row for i, row in zip(ids, rows, strict=True) if row >= 0}
        if self.field in MEASURED:
            return self._measured(
                snapshot, row_of.keys() & (row_of if item_ids is None else item_ids)
            )
        spellings: dict[str, Counter[str]] = defaultdict(Counter)
        codes: dict[str, int] = {}
        key_of = cache(plain)
        known = np.full(len(snapshot.rows.analysis_ids), UNKNOWN)
        for item_id, row in row_of.items():
            value, is_ours = values[item_id]
            if value and not is_ours:
                spellings[key := key_of(value)][value] += 1
                known[row] = codes.setdefault(key, len(codes))
        if len(codes) < FEWEST_LABELS or np.count_nonzero(known != UNKNOWN) < FEWEST_LABELLED:
            raise SoundalikeError(
                f"too little to learn from: set {self.field} on {FEWEST_LABELLED} or more analysed "
                f"tracks, with {FEWEST_LABELS} or more different values"
            )
        names = [spelled.most_common(1)[0][0] for spelled in spellings.values()]
        sound, hubness = snapshot.model["sound"], snapshot.model["hubness"]
        guesses, chances = propose(sound, hubness, known, snapshot.taste.tags.album)
        lacking = [i for i in row_of if not values[i][0] and (item_ids is None or i in item_ids)]
        sure = snapshot.rows.tracks_with_ids(i for i in lacking if chances[row_of[i]] >= confidence)
        sure = verifying.unchanged(self._db, sure)
        items = tracks.items(self._db, [track.id for track in sure])
        return [
            Proposal(items[track.id], names[guesses[track.row]], float(chances[track.row]))
            for track in sure
            if track.id in items and self._lacks(items[track.id])
        ], len(lacking)

    def _measured(self, snapshot: Snapshot, ids: set[int]) -> tuple[list[Proposal], int]:
        stored = tracks.texts(self._db, self.field)
        lacking = [i for i in ids if stored.get(i) in {"", "0"}]
        found = verifying.unchanged(self._db, snapshot.rows.tracks_with_ids(lacking))
        values = {track.id: self._shown(track) for track in found}
        items = tracks.items(self._db, [i for i, value in values.items() if value])
        return [
            Proposal(item, values[i], None)
            for i, item in sorted(items.items())
            if self._lacks(item)
        ], len(lacking)

    def _shown(self, track: Track) -> str | int:
        """The value that the user sees, so that their own correction counts."""
        if self.field == "bpm":
            return round(track.tempo or 0)
        return key if (key := types.MusicalKey().parse(track.key)) in KEYS else ""

    def apply(self, accepted: Sequence[Proposal], *, write: bool) -> Iterator[str]:
        """Set the values, and yield a sentence for each file that could not be written."""
        # This comes first, so that a crash leaves no value that passes for the user's.
        labels.remember(self._db, self.field, {one.item["id"]: str(one.value) for one in accepted})
        for proposed, value, _ in accepted:
            # Read again, as the library may have changed while the question was open.
            item = self._db.lib.get_item(proposed["id"])
            if not (item and item.path == proposed.path and self._lacks(item)):
                continue
            if problem := self._set(item, value, write=write):
                only_beets = f"only beets has its {self.field}"
                yield f"{shown(item.path)} is unchanged, and {only_beets}: {problem}"

    def _set(self, item: Item, value: str | int, *, write: bool) -> str:
        field, problem = self.field, ""
        new = [str(value)] if isinstance(item.get(field), list) else value
        mtime, item[field] = item.mtime, new
        if write and field in Item._media_fields:
            in_step = item.current_mtime() == mtime
            try:
                filetags.add(Path(syspath(item.path)), field, new)
            except SoundalikeError as error:
                problem = str(error)
            else:
                if in_step:  # Otherwise `beet update` has yet to read another program's changes.
                    item.mtime = item.current_mtime()
        item.store()
        return problem

    def _lacks(self, item: Item) -> bool:
        """Another program may have put a value in the file that beets has not read yet."""
        if item.get(self.field):
            return False
        in_files = self.field in Item._media_fields
        return not in_files or filetags.lacks(Path(syspath(item.path)), self.field)
