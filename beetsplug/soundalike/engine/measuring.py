"""Keep each track's tempo, key, energy and sounds in step with its descriptors."""

import numpy as np

from ..arrays import Floats
from ..audio.descriptors import MUSICNN, PULSE, musicnn
from ..audio.measures import NEEDS, VERSION, measures_of
from ..names.sounds import BY_ENERGY, LEAST_CHANCES
from ..store import analyses, measures
from ..store.database import Database

AT_ONCE = 2000


def version(db: Database) -> int:
    """Switching MusiCNN on or off changes the measures too."""
    return 2 * VERSION + bool(db.settings.musicnn)


def update(db: Database) -> None:
    ids = measures.outdated(db, version(db))
    for start in range(0, len(ids), AT_ONCE):
        some = ids[start : start + AT_ONCE]
        values = {one.name: analyses.load_where_stored(db, one, some) for one in {*NEEDS, MUSICNN}}
        if not db.settings.musicnn:
            values[MUSICNN.name][:] = np.nan
        rows = []
        for analysis_id, (tempo, key, energy), tags in zip(
            some, measures_of(values), _true_tags(values[MUSICNN.name]), strict=True
        ):
            level = np.nan if energy is None else round(energy, 2)  # SQLite stores NaN as null.
            words = [word for word, (low, high) in BY_ENERGY.items() if low <= level <= high]
            sounds = ", ".join(words + tags) or None
            rows.append((analysis_id, version(db), tempo and round(tempo), key, level, sounds))
        measures.write(db, rows)


def count_incomplete(db: Database) -> int:
    """How many analyses in use have yet to gain what the measures are made from."""
    wanted = [PULSE, MUSICNN] if db.settings.musicnn else [PULSE]
    lacking = set[int]().union(*(analyses.lacking(db, one) for one in wanted))
    return len(lacking and lacking.intersection(analyses.ids_in_use(db)))


def _true_tags(heard: Floats) -> list[list[str]]:
    """For each track, the clearest first."""
    chances, tags = musicnn.chances_of(heard), np.array(list(LEAST_CHANCES))
    clearness = np.column_stack([chances[tag] / least for tag, least in LEAST_CHANCES.items()])
    orders, counts = np.argsort(-clearness), (clearness >= 1).sum(axis=1)
    return [tags[order[:count]].tolist() for order, count in zip(orders, counts, strict=True)]
