"""The map of the library: a position for each track, and named regions."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ...isolation import isolated
from ...model import kmeans, layout
from ...names import name_key
from ..collection import StoredCollection
from ..database import LINKED, Database
from ..learned import load
from ..models import rows_of
from ..tracks import first_value
from .catalogue import Catalogue
from .column import Column

MOST_REGIONS = 12
LAYOUT_SECONDS = 600
NAMING_SHARE = 0.5


class Region(NamedTuple):
    label: str
    x: float
    y: float


class Atlas(NamedTuple):
    ids: Ints
    positions: Floats
    """Shape (tracks, 2), from 0 to 1."""
    region: Ints
    regions: list[Region]


def draw(db: Database, learned: StoredCollection, catalogue: Catalogue) -> Atlas:
    linked = f"""SELECT item_id, analysis_id FROM soundalike_files f JOIN items ON {LINKED}
        WHERE analysis_id ORDER BY item_id"""
    ids, analysis_ids = np.array(db.rows(linked, db.version), int).reshape(-1, 2).T
    rows = rows_of(learned.model["analysis_id"], analysis_ids.tolist())
    shown = (rows >= 0) & np.isin(ids, catalogue.ids) & ~np.isin(ids, [*learned.tracks.excluded])
    ids, positions = ids[shown], _positions(db, learned)[rows[shown]]
    if not len(ids):
        return Atlas(ids, positions, ids, [])
    centres, cluster = kmeans.cluster(positions, min(MOST_REGIONS, int(len(ids) ** 0.5 / 1.5) or 1))
    used, region = np.unique(cluster, return_inverse=True)
    places = catalogue.places_of(ids)
    regions: list[Region] = []
    for i in used:
        labels, taken = _labels(catalogue, places[cluster == i]), {r.label for r in regions}
        regions.append(Region(next((x for x in labels if x not in taken), ""), *centres[i]))
    return Atlas(ids, positions, region, regions)


def _positions(db: Database, learned: StoredCollection) -> Floats:
    """Tracks that join the model are placed among the others, which stay where they are."""
    model = learned.model
    # Rows are in the order of their hashes, so the first are a fair sample.
    anchors = model["sound"][: min(layout.ANCHORS, model.fitted_tracks)]
    basis, arrays = load(db, "map")
    stored = basis == str(model.id)
    known = (
        arrays["positions"] if stored else isolated(layout.lay_out, anchors, timeout=LAYOUT_SECONDS)
    )
    new = layout.place(model["sound"][len(known) :], anchors, known[: len(anchors)])
    if len(new) or not stored:
        arrays = learned.store("map", str(model.id), {"positions": np.concatenate([known, new])})
    return arrays["positions"]


def _labels(catalogue: Catalogue, places: Ints) -> Iterator[str]:
    """The artist or the genre of most tracks, then the two commonest artists, then albums."""
    artists = _commonest(catalogue.artists, places)
    for name, count in (*artists[:1], *_commonest(catalogue.texts["genres"], places)[:1]):
        if count > NAMING_SHARE * len(places):
            yield name
    yield ", ".join(name for name, _ in artists[:2])
    yield from (name for name, _ in _commonest(catalogue.texts["album"], places))


def _commonest(column: Column, places: Ints) -> list[tuple[str, int]]:
    names = Counter(first_value(column.values[code]) for code in column.codes[places].tolist())
    return [(name, count) for name, count in names.most_common(10) if name_key(name)]
