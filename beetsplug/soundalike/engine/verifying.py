"""Make sure that the files in a question and its answer still hold the audio that was ranked."""

from collections.abc import Sequence

from ..arrays import places_in
from ..errors import RUN_ANALYZE, NoMatchError, SoundalikeError
from ..store import files
from ..store.database import Database
from ..store.files import File, State
from ..track import Track
from .held import Held
from .snapshot import Snapshot

MOST_ANALYSED_ON_THE_SPOT = 50
MOST_ROUNDS = 6


class Verifier:
    """Holds the snapshot for one query, and renews it when a file turns out to have changed."""

    def __init__(self, db: Database, snapshots: Held[Snapshot], named: Sequence[int] = ()) -> None:
        """`named` are the items that the query is about."""
        files.require_analyses(db)
        self._db, self._snapshots, self._rounds = db, snapshots, 0
        self.named = _checked(db, named)
        self.unusable = [file for file in self.named if not file.analysis_id]
        self.barred = {file.item_id for file in self.unusable}
        self.missing: list[File] = []
        """Of the confirmed tracks. They are suggested only while all the music is out of reach."""
        self.snapshot = snapshots.get()
        analysis_ids = [file.analysis_id for file in self.named if file.analysis_id]
        if (places_in(self.snapshot.rows.analysis_ids, analysis_ids) < 0).any():
            self.snapshot = snapshots.renew()

    def usable(self, item_ids: Sequence[int]) -> list[int]:
        """Those that have an analysis, of which there must be some."""
        if usable := [i for i in item_ids if i not in self.barred]:
            return usable
        if any(file.state is State.NEW for file in self.unusable):
            raise NoMatchError(f"the seeds are not analysed yet: {RUN_ANALYZE}")
        raise NoMatchError(f"cannot analyse {self.unusable[0]}")

    def confirm(self, tracks: Sequence[Track]) -> bool:
        """Return False if the answer must be worked out again, from the new `snapshot`.

        Checking only the tracks that were chosen keeps a query quick.
        """
        found = _checked(self._db, [track.id for track in tracks])
        self.missing = [file for file in found if file.state is State.MISSING]
        if not (wrong := _with_other_audio(found, tracks)):
            return True
        if (rounds := self._rounds + 1) == MOST_ROUNDS:
            raise SoundalikeError(f"many files have changed or are missing: {RUN_ANALYZE}")
        self.barred |= {file.item_id for file in wrong if not file.analysis_id}
        self.snapshot, self._rounds = self._snapshots.renew(), rounds
        return False


def unchanged(db: Database, tracks: Sequence[Track]) -> list[Track]:
    wrong = _with_other_audio(_checked(db, [track.id for track in tracks]), tracks)
    wrong_ids = {file.item_id for file in wrong}
    return [track for track in tracks if track.id not in wrong_ids]


def _with_other_audio(found: Sequence[File], tracks: Sequence[Track]) -> list[File]:
    ranked_as = {track.id: track.analysis_id for track in tracks}
    return [file for file in found if file.analysis_id != ranked_as[file.item_id]]


def _checked(db: Database, item_ids: Sequence[int]) -> list[File]:
    """Survey these items, after checking changed files and analysing a few new ones."""
    found = files.survey(db, item_ids)
    new = [file for file in found if file.state is State.NEW]
    stale = [file for file in found if file.state is State.CHANGED]
    stale += new if len(new) <= MOST_ANALYSED_ON_THE_SPOT else []
    if not stale:
        return found
    from ..analysis import run, workers  # Loads the decoder, which most queries do not need.
    from . import measuring

    run.analyse(db, stale, workers.Workers(db.settings))
    measuring.update(db)
    return files.survey(db, item_ids)
