"""The larger descriptors of a model's rows, read or decoded when a method asks."""

from functools import cached_property

import numpy as np

from ..arrays import Floats, Ints
from ..errors import RUN_ANALYZE, SoundalikeError
from ..model import Model, emd
from ..recommend.combine import Rows
from . import analyses, files
from .database import IN_LIST, LINKED, Database, id_list

MOST_DECODED_SEEDS = 100


class StoredRecordings:
    def __init__(self, db: Database, analysis_ids: Ints, model: Model | None = None) -> None:
        self._db, self._ids, self._model = db, analysis_ids, model
        self._frames: dict[int, Floats] = {}

    def halves(self, rows: Rows) -> Floats:
        return analyses.load(self._db, self._ids[rows].tolist())[1]

    def signatures(self, rows: Rows) -> Floats:
        return analyses.signatures(self._db, self._ids[rows].tolist())

    def summaries(self) -> Floats:
        return self._model["summary"] if self._model is not None else self._summaries

    @cached_property
    def _summaries(self) -> Floats:
        return emd.summaries(analyses.signatures(self._db, self._ids.tolist()))

    def set_signature(self, rows: Rows) -> Floats:
        from ..audio import logan

        rows = rows[:MOST_DECODED_SEEDS]
        self.decode(rows)
        frames = np.concatenate([self._frames[row] for row in rows])
        return logan.signature(frames, clusters=logan.SET_CLUSTERS)

    def decode(self, rows: Rows) -> None:
        """Keep these tracks' MFCC frames. One call for many is quicker than many calls."""
        from .workers import running

        wanted = {int(self._ids[row]): row for row in rows if row not in self._frames}
        item_ids = self._db.column(
            f"""SELECT min(item_id) FROM soundalike_files f JOIN items ON {LINKED}
                WHERE analysis_id {IN_LIST} GROUP BY analysis_id""",
            *(self._db.version, id_list(wanted)),
        )
        found = files.survey(self._db, item_ids)
        for file, frames in running.decode_frames(found, self._db.settings):
            if file.analysis_id is None:
                raise SoundalikeError(f"files have changed: {RUN_ANALYZE}")
            self._frames[wanted[file.analysis_id]] = frames
