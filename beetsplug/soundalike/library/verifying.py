"""Make sure that the files in an answer still hold the audio that was ranked."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from ..errors import ManyChangedError
from ..recommend.tracks import Track
from . import files
from .collection import StoredCollection
from .database import Database
from .files import File, State

T = TypeVar("T")
MOST_ANALYSED_ON_THE_SPOT = 50
MOST_ROUNDS = 6


def verified(db: Database, item_ids: Sequence[int]) -> list[File]:
    """Survey these items, after checking changed files and analysing a few new ones."""
    found = files.survey(db, item_ids)
    new = [file for file in found if file.state is State.NEW]
    stale = [file for file in found if file.state is State.CHANGED]
    stale += new if len(new) <= MOST_ANALYSED_ON_THE_SPOT else []
    if not stale:
        return found
    from . import jobs  # Loads the decoder, which most queries do not need.

    jobs.analyse(db, stale)
    return files.survey(db, item_ids)


def with_files(db: Database, tracks: Sequence[Track]) -> list[Track]:
    missing = files.lost_among(db, (track.id for track in tracks))
    return [track for track in tracks if track.id not in missing]


def misranked(db: Database, collection: StoredCollection, tracks: Sequence[Track]) -> list[File]:
    """The files that hold other audio by now. Checking only chosen ones keeps a query quick."""
    ranked_as = {track.id: collection.model["analysis_id"][track.row] for track in tracks}
    return [f for f in verified(db, list(ranked_as)) if f.analysis_id != ranked_as[f.item_id]]


def until_verified(
    db: Database,
    collection: StoredCollection,
    renew: Callable[[], StoredCollection],
    attempt: Callable[[StoredCollection, set[int]], tuple[T, Sequence[Track]]],
) -> T:
    """Repeat `attempt` until no track of its result is misranked.

    It is given the items to leave out, and returns its result and that result's tracks.
    """
    barred: set[int] = set()
    for _ in range(MOST_ROUNDS):
        result, tracks = attempt(collection, barred)
        if not (wrong := misranked(db, collection, tracks)):
            return result
        barred |= {file.item_id for file in wrong if not file.analysis_id}
        collection = renew()
    raise ManyChangedError
