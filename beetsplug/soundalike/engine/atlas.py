"""The map of the library: a position for each track, and named regions."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Ints, places_in
from ..audio import traits
from ..isolation import isolated
from ..model import FAIR_SAMPLE, Model, kmeans, layout
from ..names import name_key
from ..store import cache, files, measures
from ..store.cache import Arrays, Cached, Versions
from ..track import first_value
from .catalogue import Catalogue, Column
from .snapshot import Snapshot

MOST_REGIONS = 12
LAYOUT_SECONDS = 600
NAMING_SHARE = 0.5
# The map is drawn anew once this share of its tracks have come or gone.
MOST_CHANGE = 0.2
# A name stays while it is this true, compared with when it was given.
LEAST_TRUTH = 2 / 3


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
    measures: list[Sequence[object]]
    """Each track's tempo, key and energy."""


class Plan(NamedTuple):
    """What is stored, so that a small change to the library, or a refit, moves nothing else."""

    laid_out: Ints
    """The analyses that the map was drawn for."""
    placed: Ints
    """Those, and then the analyses that came later."""
    positions: Floats
    centres: Floats
    names: NDArray[Any]
    shares: Floats
    """The share of its region's tracks that each name fitted when it was given."""


def draw(snapshot: Snapshot, catalogue: Catalogue) -> Atlas:
    db, model = snapshot.db, snapshot.model
    ids, analysis_ids = np.array([*files.analysis_ids(db).items()], int).reshape(-1, 2).T
    rows = places_in(model["analysis_id"], analysis_ids)
    shown = (rows >= 0) & np.isin(ids, catalogue.ids) & ~np.isin(ids, [*snapshot.rows.excluded])
    ids, analysis_ids, rows = ids[shown], analysis_ids[shown], rows[shown]
    if not len(ids):
        return Atlas(ids, np.empty((0, 2)), ids, [], [])
    # Rows are in the order of their hashes, so the first are a fair sample.
    present = model["analysis_id"][np.unique(rows)]
    inputs = Versions(
        analyses=f"{db.version}/{len(model['knots'])}",  # With MusiCNN, the space is another.
        tags=catalogue.digest,
        tracks=cache.digest([present.tobytes()]),
    )

    def located(plan: Plan) -> tuple[Floats, Ints]:
        positions = plan.positions[places_in(plan.placed, analysis_ids)]
        return positions, kmeans.nearest(positions, plan.centres)

    def build(earlier: Cached | None) -> Arrays:
        plan = None
        if earlier and earlier.versions.agree(inputs, "analyses"):
            plan = _extended(Plan(**earlier.arrays), model, present)
        plan = plan or _fresh(model, present)
        cluster, places = located(plan)[1], catalogue.places_of(ids)
        members = (cluster == i for i in range(len(plan.centres)))
        tallies = [_tally(snapshot, rows[some], catalogue, places[some]) for some in members]
        return _named(plan, tallies)._asdict()

    plan = Plan(**cache.cached(db, "map", inputs, build))
    positions, cluster = located(plan)
    used, region = np.unique(cluster, return_inverse=True)
    regions = [Region(str(plan.names[i]), *plan.centres[i]) for i in used]
    values = measures.of_items(db, ids)
    return Atlas(ids, positions, region, regions, [values.get(i, [None] * 3) for i in ids.tolist()])


def _fresh(model: Model, present: Ints) -> Plan:
    sound = _sound_of(model, present)
    anchors, others = sound[: layout.ANCHORS], sound[layout.ANCHORS :]
    known = isolated(layout.lay_out, anchors, timeout=LAYOUT_SECONDS)
    positions = np.concatenate([known, layout.place(others, anchors, known)])
    count = min(MOST_REGIONS, int(len(present) ** 0.5 / 1.5) or 1)
    centres, _ = kmeans.cluster(positions, count)
    return Plan(present, present, positions, centres, np.full(count, ""), np.zeros(count))


def _extended(plan: Plan, model: Model, present: Ints) -> Plan | None:
    """Place new tracks among the others, unless too much has changed."""
    if len(np.setxor1d(plan.laid_out, present)) > MOST_CHANGE * len(plan.laid_out):
        return None
    new = np.setdiff1d(present, plan.placed)
    anchors = np.flatnonzero(np.isin(plan.laid_out, present))[: layout.ANCHORS]
    positions = layout.place(
        _sound_of(model, new), _sound_of(model, plan.laid_out[anchors]), plan.positions[anchors]
    )
    return plan._replace(
        placed=np.concatenate([plan.placed, new]),
        positions=np.concatenate([plan.positions, positions]),
    )


def _sound_of(model: Model, analysis_ids: Ints) -> Floats:
    return model["sound"][places_in(model["analysis_id"].astype(int), analysis_ids)]


class Tally(NamedTuple):
    """The share of a region's tracks that has each name, the commonest first."""

    artists: dict[str, float]
    genres: dict[str, float]
    albums: dict[str, float]
    sounds: dict[str, float]
    """Words for their sound, each before the genre of most tracks if there is one."""

    def names(self) -> Iterator[str]:
        """The artist, sound or genre of most tracks, then the two commonest artists, or albums."""
        for shares in self.artists, self.sounds, self.genres:
            yield from (name for name, share in shares.items() if share > NAMING_SHARE)
        yield ", ".join([*self.artists][:2])
        yield from self.albums

    def share_of(self, name: str) -> float:
        pairs = (
            share + self.artists[second]
            for first, share in self.artists.items()
            if (second := name.removeprefix(f"{first}, ")) != name and second in self.artists
        )
        return max(*pairs, *(shares.get(name, 0) for shares in self))


def _tally(snapshot: Snapshot, rows: Ints, catalogue: Catalogue, places: Ints) -> Tally:
    columns = catalogue.artists, catalogue.texts["genres"], catalogue.texts["album"]
    artists, genres, albums = (_shares(column, places) for column in columns)
    if not len(rows):
        return Tally(artists, genres, albums, {})
    genre = next((name for name, share in genres.items() if share > NAMING_SHARE), "")
    words = Counter(traits.shares(snapshot.recordings.traits(np.sort(rows)[:FAIR_SAMPLE].tolist())))
    names = ((traits.before(word, genre), share) for word, share in words.most_common())
    return Tally(artists, genres, albums, {name: share for name, share in names if name})


def _shares(column: Column, places: Ints) -> dict[str, float]:
    names = Counter(first_value(column.values[code]) for code in column.codes[places].tolist())
    return {name: count / len(places) for name, count in names.most_common() if name_key(name)}


def _parts(name: str) -> frozenset[str]:
    """Two artists make the same name in either order."""
    return frozenset(name.split(", "))


def _named(plan: Plan, tallies: Sequence[Tally]) -> Plan:
    shares = plan.shares.copy()
    names = [
        name if tally.share_of(name) >= LEAST_TRUTH * share else ""
        for name, share, tally in zip(plan.names.tolist(), shares, tallies, strict=True)
    ]
    for i, tally in enumerate(tallies):
        if not names[i]:
            taken = set(map(_parts, names))
            names[i] = next((name for name in tally.names() if _parts(name) not in taken), "")
            shares[i] = tally.share_of(names[i])
    return plan._replace(names=np.array(names), shares=shares)
