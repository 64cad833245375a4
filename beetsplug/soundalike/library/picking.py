"""Other ways to pick from a scene than its best tracks."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Sequence

import numpy as np

from ..errors import SoundalikeError
from ..names import name_key
from ..recommend import flow, groups, journeys, outliers
from ..recommend.choice import Choice
from ..recommend.tracks import Track
from .collection import StoredCollection
from .suggestions import Scene


def journey(starts: Collection[int], ends: Collection[int], scene: Scene) -> list[Choice]:
    """Each track's score is its cosine with the one before."""
    sound, rules = scene.collection.model["sound"], scene.request.rules
    start = _typical(scene, set(starts) - set(ends) or set(starts), "start")
    end = _typical(scene, set(ends) - {start.id}, "end")
    tracks = scene.collection.tracks
    rows = np.setdiff1d(scene.rows(), tracks.rows_of(tracks.excluded) if tracks.excluded else [])
    route = journeys.Route(start, end, rules.count, rules.variety, scene.heard)
    path = journeys.journey(sound, rows, scene.tracks_at, route)
    vectors = sound[[track.row for track in (start, *path)]]
    cosines = np.vecdot(vectors[1:], vectors[:-1]).tolist()
    return list(map(Choice, path, cosines, cosines))


def _typical(scene: Scene, ids: set[int], role: str) -> Track:
    ids = ids - scene.collection.tracks.excluded or ids
    if not ids:
        raise SoundalikeError("the start and the end are the same track: choose two")
    if not (tracks := [seed for seed in scene.seeds if seed.id in ids]):
        raise SoundalikeError(f"the {role} has no analysis: see `beet soundalike status`")
    vectors = scene.collection.model["sound"][[track.row for track in tracks]]
    return tracks[int((vectors @ vectors.mean(axis=0)).round(5).argmax())]


def worst_fits(scene: Scene) -> list[Choice]:
    fits = outliers.fits(scene.method, scene.collection, scene.query)
    ranked = sorted(scene.seeds, key=lambda seed: fits[seed.row])[: scene.request.rules.count]
    return [Choice(seed, fits[seed.row], fits[seed.row]) for seed in ranked]


def albums(scene: Scene) -> list[Choice]:
    """The best track of each of the best albums, with the album's score."""
    return _best_groups(scene, dict(scene.collection.tracks.ids_by("album_id")))


def artists(scene: Scene) -> list[Choice]:
    """The best track of each of the best artists, with the artist's score."""
    by_key: dict[Hashable, list[int]] = defaultdict(list)
    for name, ids in scene.collection.tracks.ids_by("artist"):
        by_key[name_key(str(name or ""))] += ids
    return _best_groups(scene, by_key)


def _best_groups(scene: Scene, members: dict[Hashable, list[int]]) -> list[Choice]:
    seed_ids = {*scene.request.seeds, *scene.request.heard}
    wanted = [
        list(filter(scene.allows, ids))
        for key, ids in members.items()
        if key and seed_ids.isdisjoint(ids)
    ]
    tracks, scores = scene.collection.tracks, scene.method.scores(scene.collection, scene.query)
    # A copy of the seeds' album, or a compilation that holds a seed, must not win by that.
    scores[[track.row for track in (*scene.seeds, *scene.heard)]] = np.nan
    ids = np.array([i for group in wanted for i in group], int)
    rows = tracks.row_of_each(ids)
    owners = np.repeat(np.arange(len(wanted)), list(map(len, wanted)))
    ranked = groups.ranked(np.where(rows >= 0, scores[rows], np.nan), owners)
    leaders = ((track, score) for best, score in ranked for track in tracks.with_ids([ids[best]]))
    return groups.chosen(leaders, scene.request.rules)


def in_flow(
    collection: StoredCollection, ids: Sequence[int | None], after: int | None = None
) -> list[int]:
    """Return places in `ids`. What has no analysis comes last."""
    known = {t.id: t for t in collection.tracks.with_ids(filter(None, [*ids, after]))}
    tracks = {place: known[i] for place, i in enumerate(ids) if i and i in known}
    places = list(tracks)
    order = flow.in_flow(collection.model["sound"], list(tracks.values()), known.get(after or 0))
    return [places[i] for i in order] + [place for place in range(len(ids)) if place not in tracks]
