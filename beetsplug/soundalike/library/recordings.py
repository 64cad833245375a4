"""The larger descriptors of a model's rows, read or decoded when a method asks."""

import numpy as np

from ..arrays import Floats, Ints
from ..audio import SIGNATURE_SHAPE
from ..errors import RUN_ANALYZE, SoundalikeError
from ..recommend.combine import Rows
from . import analyses, files
from .database import IN_LIST, LINKED, Database, id_list

MOST_DECODED_SEEDS = 100


class StoredRecordings:
    def __init__(self, db: Database, analysis_ids: Ints) -> None:
        self._db, self._ids = db, analysis_ids
        self._frames: dict[int, Floats] = {}

    def halves(self, rows: Rows) -> Floats:
        return analyses.load(self._db, self._ids[rows].tolist())[1]

    def signatures(self, rows: Rows) -> Floats:
        values = analyses.column(self._db, "signature", self._ids[rows].tolist())
        return values.reshape(-1, *SIGNATURE_SHAPE)

    def set_signature(self, rows: Rows) -> Floats:
        from ..audio import logan

        rows = rows[:MOST_DECODED_SEEDS]
        self.decode(rows)
        frames = np.concatenate([self._frames[row] for row in rows])
        return logan.signature(frames, clusters=logan.SET_CLUSTERS)

    def decode(self, rows: Rows) -> None:
        """Keep these tracks' MFCC frames. One call for many is quicker than many calls."""
        from . import workers

        wanted = {int(self._ids[row]): row for row in rows if row not in self._frames}
        item_ids = self._db.column(
            f"""SELECT min(item_id) FROM soundalike_files f JOIN items ON {LINKED}
                WHERE analysis_id {IN_LIST} GROUP BY analysis_id""",
            *(self._db.version, id_list(wanted)),
        )
        found = files.survey(self._db, item_ids)
        for file, frames in workers.decode_frames(found, self._db.settings):
            if file.analysis_id is None:
                raise SoundalikeError(f"files have changed: {RUN_ANALYZE}")
            self._frames[wanted[file.analysis_id]] = frames
