"""Other ways to pick from a scene than its best tracks."""

from collections.abc import Collection, Iterable, Iterator, Sequence

import numpy as np

from ..errors import SoundalikeError
from ..names import name_key
from ..recommend import flow, groups, journeys, outliers
from ..recommend.choice import Choice
from ..recommend.kinds import Kinds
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
    seed_ids = {*scene.request.seeds, *scene.request.heard}
    others = filter(seed_ids.isdisjoint, scene.collection.tracks.ids_by_album())
    leaders = ((track, score) for _, track, score in _best_groups(scene, others))
    return groups.chosen(leaders, scene.request.rules)


def artists(scene: Scene) -> list[Choice]:
    """The best track of each of the best artists, credited to them alone, with their score."""
    members = scene.collection.tracks.ids_by_artist()
    seed_ids = {*scene.request.seeds, *scene.request.heard}
    own = {key for key, ids in members.items() if not seed_ids.isdisjoint(ids)}
    # Those who have only worked with the artist in question are not that artist.
    analysed = {track.id for track in (*scene.seeds, *scene.heard)}
    own = {key for key in own if analysed.issubset(members[key])} or own
    keys = [key for key in members if key not in own]

    def leaders() -> Iterator[tuple[Track, float]]:
        for group, track, score in _best_groups(scene, map(members.__getitem__, keys)):
            if named := tuple(name for name in track.artists if name_key(name) == keys[group]):
                yield track._replace(artists=named, artist_ids=()), score

    return groups.chosen(leaders(), scene.request.rules)


def _best_groups(scene: Scene, members: Iterable[list[int]]) -> Iterator[tuple[int, Track, float]]:
    """Yield each group's place among `members`, its best track and its score, best first."""
    wanted, kinds = [list(filter(scene.allows, ids)) for ids in members], Kinds(scene.seeds)
    tracks, scores = scene.collection.tracks, scene.method.scores(scene.collection, scene.query)
    # A copy of the seeds' album, or a compilation that holds a seed, must not win by that.
    scores[[track.row for track in (*scene.seeds, *scene.heard)]] = np.nan
    ids = np.array([i for group in wanted for i in group], int)
    rows = tracks.row_of_each(ids)
    owners = np.repeat(np.arange(len(wanted)), list(map(len, wanted)))
    for best, score in groups.ranked(np.where(rows >= 0, scores[rows], np.nan), owners):
        for track in tracks.with_ids([ids[best]]):
            if not scene.request.rules.variety or kinds.suit_album_of(track):
                yield int(owners[best]), track, score


def in_flow(
    collection: StoredCollection, ids: Sequence[int | None], after: int | None = None
) -> list[int]:
    """Return places in `ids`. What has no analysis comes last."""
    known = {t.id: t for t in collection.tracks.with_ids(filter(None, [*ids, after]))}
    tracks = {place: known[i] for place, i in enumerate(ids) if i and i in known}
    places = list(tracks)
    order = flow.in_flow(collection.model["sound"], list(tracks.values()), known.get(after or 0))
    return [places[i] for i in order] + [place for place in range(len(ids)) if place not in tracks]
