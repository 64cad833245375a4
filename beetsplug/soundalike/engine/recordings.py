"""The larger descriptors of a model's rows, read or decoded when a method asks."""

from functools import cached_property

import numpy as np

from ..arrays import Floats, Ints
from ..audio import traits
from ..audio.descriptors import LOGAN, MUSICNN, TEXTURE, logan
from ..errors import RUN_ANALYZE, SoundalikeError
from ..model import FAIR_SAMPLE, Model, emd
from ..recommend.combine import Rows
from ..store import analyses, files
from ..store.database import Database

MOST_DECODED_SEEDS = 100


class StoredRecordings:
    def __init__(self, db: Database, analysis_ids: Ints, model: Model | None = None) -> None:
        self._db, self._ids, self._model = db, analysis_ids, model
        self._frames: dict[int, Floats] = {}

    def traits(self, rows: Rows) -> Floats:
        return traits.strengths(self._measured(self._ids[rows]), self._usual)

    @cached_property
    def _usual(self) -> Floats:
        return self._measured(self._ids[:FAIR_SAMPLE])

    def _measured(self, ids: Ints) -> Floats:
        db, wanted = self._db, ids.tolist()
        heard = analyses.load_where_stored(db, MUSICNN, wanted)
        if not db.settings.musicnn:
            heard[:] = np.nan
        return traits.measure(analyses.load(db, TEXTURE, wanted), heard)

    def signatures(self, rows: Rows) -> Floats:
        return analyses.load(self._db, LOGAN, self._ids[rows].tolist())

    def summaries(self) -> Floats:
        return self._model["summary"] if self._model is not None else self._summaries

    @cached_property
    def _summaries(self) -> Floats:
        return emd.summaries(analyses.load(self._db, LOGAN, self._ids.tolist()))

    def set_signature(self, rows: Rows) -> Floats:
        rows = rows[:MOST_DECODED_SEEDS]
        self.decode(rows)
        frames = np.concatenate([self._frames[row] for row in rows])
        return logan.signature(frames, clusters=logan.SET_CLUSTERS)

    def decode(self, rows: Rows) -> None:
        """Keep these tracks' MFCC frames. One call for many is quicker than many calls."""
        from ..analysis.workers import Workers

        wanted = {int(self._ids[row]): row for row in rows if row not in self._frames}
        found = files.one_for_each(self._db, wanted)
        for file, frames in Workers(self._db.settings).decode_frames(found):
            if file.analysis_id is None:
                raise SoundalikeError(f"files have changed: {RUN_ANALYZE}")
            self._frames[wanted[file.analysis_id]] = frames
