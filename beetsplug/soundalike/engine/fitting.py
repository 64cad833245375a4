"""Keep the stored model in step with the analyses."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from .. import model
from ..arrays import Floats, places_in
from ..audio.descriptors import LOGAN, MUSICNN, SHAO, TEXTURE, musicnn
from ..audio.space_inputs import LOW_RATE, encoding_shifts, joined
from ..errors import NotAnalysedError
from ..model import emd
from ..store import analyses, models, tracks
from ..store.cache import Arrays, library_versions
from ..store.database import Database
from ..store.models import StoredModel

# A library this small is fitted in about a second, so every change refits it.
SMALL_LIBRARY = 1000
REFIT_GROWTH = 1.2
# A query refits only after an interrupted analysis has left the model this far behind.
QUERY_REFIT_GROWTH = 2


def for_query(db: Database) -> StoredModel:
    """Return a model that holds every analysed track."""
    stored = models.current(db)
    if not (stored and stored.versions.agree(library_versions(db), "files")):
        update(db, for_query=True)
        stored = models.current(db)
    if not stored:
        raise NotAnalysedError
    return stored


def update(db: Database, *, for_query: bool = False) -> None:
    """Add the tracks that the model lacks, or refit it if they are many."""
    versions, ids, stored = library_versions(db), analyses.ids_in_use(db), models.current(db)
    if not ids:
        return
    if not stored:
        refit(db)
        return
    new = np.array(ids)[places_in(stored["analysis_id"], ids) < 0].tolist()
    placed = len(stored["analysis_id"]) + len(new)
    if for_query:
        outgrown = placed >= QUERY_REFIT_GROWTH * stored.fitted_tracks
    else:
        # Tracks added and tracks removed both count.
        drift = placed / min(stored.fitted_tracks, len(ids))
        outgrown = drift > (1 if len(ids) <= SMALL_LIBRARY else REFIT_GROWTH)
        outgrown = outgrown or _has_gained_embeddings(db, stored)
    if outgrown:
        refit(db)
    elif new or not stored.versions.agree(versions, "files"):
        parts = list(_placed(db, stored, analyses.in_order_of_audio(db, new)))
        if not models.extend(db, stored, parts, versions.files):
            update(db, for_query=True)


def refit(db: Database) -> None:
    versions = library_versions(db)
    if not (ids := analyses.in_order_of_audio(db, analyses.ids_in_use(db))):
        raise NotAnalysedError
    fitted = fitter(db)(*inputs(db, ids[: model.SAMPLE_SIZE]))
    models.create(
        db, fitted, _placed(db, fitted, ids), tracks=len(ids), files_version=versions.files
    )


def inputs(db: Database, ids: list[int]) -> tuple[Floats, Floats]:
    """Shao's features and the halves, as `model.fit` and `model.place` take them."""
    halves = analyses.load(db, TEXTURE, ids)
    if db.settings.musicnn:
        halves = joined(halves, analyses.load_where_stored(db, MUSICNN, ids))
    return analyses.load(db, SHAO, ids), halves


def fitter(db: Database) -> Callable[[Floats, Floats], dict[str, Floats]]:
    return partial(
        model.fit,
        embedding=musicnn.EMBEDDING if db.settings.musicnn else 0,
        shifts=encoding_shifts(tracks.share_below(db, LOW_RATE)),
    )


def _has_gained_embeddings(db: Database, stored: StoredModel) -> bool:
    """Until a refit, tracks stay where they were placed without one."""
    without = stored["analysis_id"][stored["has_embedding"] == 0].tolist()
    return bool(db.settings.musicnn and set(without) - analyses.lacking(db, MUSICNN))


def _placed(db: Database, fitted: model.Model, ids: list[int]) -> Iterator[Arrays]:
    for start in range(0, len(ids), model.PLACED_AT_ONCE):
        some = ids[start : start + model.PLACED_AT_ONCE]
        yield {
            "analysis_id": np.array(some),
            "summary": emd.summaries(analyses.load(db, LOGAN, some)),
            **model.place(fitted, *inputs(db, some)),
        }
