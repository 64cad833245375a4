"""What else can be asked of some seeds than their best tracks."""

from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import chain

import numpy as np

from ..arrays import Floats
from ..errors import SoundalikeError
from ..limits import JOURNEY_TRACKS
from ..names import name_key
from ..recommend import journeys, outliers
from ..recommend.rules import Kinds
from ..recommend.selection import Choice, choose_groups, ranked_groups
from ..track import Track
from .suggestions import Goal, Scene

FIRST_TRIED, MOST_TRIED = 4, 5


class Albums(Goal):
    """The best track of each of the best albums, with the album's score."""

    noun = "album"

    def select(self, scene: Scene, scores: Floats) -> list[Choice]:
        seed_ids = {*scene.request.seeds, *scene.request.heard}
        others = filter(seed_ids.isdisjoint, scene.snapshot.rows.ids_by_album)
        leaders = ((track, score) for _, track, score in _best_groups(scene, scores, others))
        return choose_groups(leaders, scene.request.rules)

    def why_empty(self, scene: Scene, scores: Floats) -> str:
        return self.none_left(scene)

    def has_poor_ones_left(self, scene: Scene) -> bool:
        return False


class Artists(Albums):
    """The best track of each of the best artists, credited to them alone, with their score."""

    noun = "artist"

    def select(self, scene: Scene, scores: Floats) -> list[Choice]:
        members = scene.snapshot.rows.ids_by_artist
        seed_ids = {*scene.request.seeds, *scene.request.heard}
        own = {key for key, ids in members.items() if not seed_ids.isdisjoint(ids)}
        # Those who have only worked with the artist in question are not that artist.
        analysed = {track.id for track in (*scene.seeds, *scene.heard)}
        own = {key for key in own if analysed.issubset(members[key])} or own
        keys = [key for key in members if key not in own]

        def leaders() -> Iterator[tuple[Track, float]]:
            for group, track, score in _best_groups(scene, scores, (members[key] for key in keys)):
                if named := [name for name in track.artists() if name_key(name) == keys[group]]:
                    yield (
                        track._replace(artist=named[0], listed_artists=named[0], artist_ids=""),
                        score,
                    )

        return choose_groups(leaders(), scene.request.rules)


class Arrangement(Goal):
    """Tracks that are chosen for something else than being like the seeds."""

    fills = False

    def match(self, scene: Scene, choice: Choice) -> None:
        return None


class Outliers(Arrangement):
    """The seeds that fit the others least."""

    def score(self, scene: Scene) -> Floats:
        return outliers.fits(scene.method, scene.snapshot, scene.query)

    def select(self, scene: Scene, scores: Floats) -> list[Choice]:
        worst = sorted(scene.seeds, key=lambda seed: scores[seed.row])[: scene.request.rules.count]
        return [Choice(seed, float(scores[seed.row]), float(scores[seed.row])) for seed in worst]


class Journey(Arrangement):
    """A gradual path between two seeds. A track's score is its cosine with the one before."""

    def __init__(
        self, starts: Collection[int], ends: Collection[int], seconds: float | None
    ) -> None:
        """`seconds` decide the number of tracks, if they are given."""
        self._starts, self._ends, self._seconds = set(starts), set(ends), seconds

    def score(self, scene: Scene) -> Floats:
        """No row is better than another, but some may not be passed through."""
        rows = scene.snapshot.rows
        scores = np.full(len(rows.analysis_ids), -np.inf)
        scores[scene.rows()] = 0
        if scene.barred:
            scores[rows.of_items(scene.barred)] = -np.inf
        return scores

    def select(self, scene: Scene, scores: Floats) -> list[Choice]:
        sound, rules = scene.snapshot.model["sound"], scene.request.rules
        start = _typical(scene, self._starts - self._ends or self._starts, "start")
        end = _typical(scene, self._ends - {start.id}, "end")
        rows = np.flatnonzero(np.isfinite(scores))

        def path_of(count: int) -> list[Track]:
            route = journeys.Route(start, end, count, rules.variety, scene.heard)
            return journeys.journey(sound, rows, scene.tracks_at, route)

        path = _lasting(self._seconds, path_of) if self._seconds else path_of(rules.count)
        vectors = sound[[track.row for track in (start, *path)]]
        cosines = np.vecdot(vectors[1:], vectors[:-1]).tolist()
        return list(map(Choice, path, cosines, cosines))


def _lasting(seconds: float, path_of: Callable[[int], list[Track]]) -> list[Track]:
    """Try the count that the last path's tracks call for, until that has been tried."""
    paths: dict[int, list[Track]] = {}
    count = FIRST_TRIED
    while count not in paths and len(paths) < MOST_TRIED:
        paths[count] = path_of(count)
        wanted = round(count * seconds / max(sum(track.length for track in paths[count]), 1))
        count = int(np.clip(wanted, JOURNEY_TRACKS.least, JOURNEY_TRACKS.most))
    return min(paths.values(), key=lambda path: abs(seconds - sum(track.length for track in path)))


def _typical(scene: Scene, ids: set[int], role: str) -> Track:
    ids = ids - scene.snapshot.rows.excluded or ids
    if not ids:
        raise SoundalikeError("the start and the end are the same track: choose two")
    if not (tracks := [seed for seed in scene.seeds if seed.id in ids]):
        raise SoundalikeError(f"the {role} has no analysis: see `beet soundalike status`")
    vectors = scene.snapshot.model["sound"][[track.row for track in tracks]]
    return tracks[int((vectors @ vectors.mean(axis=0)).round(5).argmax())]


def _best_groups(
    scene: Scene, scores: Floats, members: Iterable[list[int]]
) -> Iterator[tuple[int, Track, float]]:
    """Yield each group's place among `members`, its best track and its score, best first."""
    members, kinds, scores = list(members), Kinds(scene.seeds), scores.copy()
    # A copy of the seeds' album, or a compilation that holds a seed, must not win by that.
    scores[[track.row for track in (*scene.seeds, *scene.heard)]] = np.nan
    ids = np.fromiter(chain.from_iterable(members), int)
    owners = np.repeat(np.arange(len(members)), list(map(len, members)))
    allowed = scene.allows_each(ids)
    ids, owners = ids[allowed], owners[allowed]
    rows = scene.snapshot.rows.of_each_item(ids)
    for best, score in ranked_groups(np.where(rows >= 0, scores[rows], np.nan), owners):
        for track in scene.snapshot.rows.tracks_with_ids([ids[best]]):
            if not scene.request.rules.variety or kinds.suit_album_of(track):
                yield int(owners[best]), track, score
