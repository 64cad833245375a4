"""Run the papers' experiments on a library, in memory and storing nothing."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..arrays import Ints
from ..engine import fitting
from ..engine.recordings import StoredRecordings
from ..errors import NotAnalysedError
from ..model import Model, place_all
from ..model.lists import Lists
from ..recommend.collection import MemoryCollection
from ..recommend.methods import METHODS
from ..recommend.taste import Tags
from ..recommend.versions import Songs
from ..sources import updating
from ..store import analyses
from ..store.database import Database
from ..store.rows import Rows
from ..track import Track
from . import report
from .experiments import SMALLEST_ALBUM

MOST_TRACKS = 10_000
MOST_ALBUMS = 100
MOST_OF_AN_ALBUM = 100


def evaluate(db: Database, names: Sequence[str], combine: str | None = None) -> dict[str, Any]:
    lab, methods = Laboratory(db), {name: METHODS[name] for name in names}
    if combine == "model":
        lab.recordings.decode([row for album in lab.albums for row in album])
    artists = lab.tags.artist
    return {
        "tracks": len(lab.analysis_ids),
        "library_tracks": lab.library_size,
        "albums": report.on_albums(lab.without, methods, combine, lab.albums, artists),
        "across_artists": report.on_genres(lab.untagged(), methods, lab.tags.genre, artists),
        "playlists": report.on_playlists(lab.with_lists, methods, combine, lab.lists, artists),
        "new_artists": report.on_new_artists(lab.with_lists, methods, combine, lab.lists, artists),
    }


class Laboratory:
    def __init__(self, db: Database, analysis_ids: Sequence[int] | None = None) -> None:
        """Take these analyses, or all that are in use."""
        wanted = analyses.ids_in_use(db) if analysis_ids is None else analysis_ids
        ids = np.array(analyses.in_order_of_audio(db, wanted), np.int64)
        if db.settings.exclude and len(ids):
            rows = Rows(db, ids)
            ids = ids[rows.of_other_items(rows.excluded)]
        if not len(ids):
            raise NotAnalysedError
        self.library_size = len(ids)
        read = updating.look(db, updating.Care.EVERY_TRACK).sources
        if len(ids) > MOST_TRACKS:
            everything = Rows(db, ids)
            ids = ids[_sample(_albums(everything.all_tracks()), everything.lists(read), len(ids))]
        self.rows = Rows(db, ids)
        self.analysis_ids = ids
        self.recordings = StoredRecordings(db, ids)
        every = self.rows.all_tracks()
        self.tracks = _one_a_row(every)
        self.tags, self.albums = Tags.of(every, len(ids)), _albums(every)
        self.lists = _distinct(self.rows.lists(read), len(ids))
        self._inputs, self._fit = fitting.inputs(db, ids.tolist()), fitting.fitter(db)
        self.model = self._fitted(np.arange(len(ids)))

    def with_lists(self, lists: Lists) -> MemoryCollection:
        return MemoryCollection(self.model, self.tags, lists, self.recordings)

    def untagged(self, hidden: Ints | None = None) -> MemoryCollection:
        tagged = self.with_lists(self.lists) if hidden is None else self.without(hidden)
        return replace(tagged, tags=Tags.of([], len(self.analysis_ids)))

    def without(self, hidden: Ints) -> MemoryCollection:
        """The hidden tracks are as if just imported: in no fit or list, and untagged."""
        lists = Lists.of(
            (np.setdiff1d(members, hidden), weight)
            for members, weight in zip(self.lists.each(), self.lists.weights, strict=True)
        )
        fitted = self._fitted(np.delete(np.arange(len(self.analysis_ids)), hidden))
        return MemoryCollection(fitted, self.tags.without(hidden), lists, self.recordings)

    def _fitted(self, rows: Ints) -> Model:
        return place_all(*self._inputs, fit_on=rows, fit=self._fit)


def _distinct(lists: Lists, count: int) -> Lists:
    """Keep one of each set of near copies, which would give each other away."""
    members = lists.each()
    firsts = [i for i, rows in enumerate(members) if lists.twins(rows, count)[0] == i]
    return Lists.of((members[i], lists.weights[i]) for i in firsts)


def _one_a_row(tracks: Sequence[Track]) -> list[Track]:
    return sorted({track.row: track for track in tracks}.values(), key=lambda track: track.row)


def _albums(tracks: Sequence[Track]) -> list[list[int]]:
    by_album: dict[Hashable, list[Track]] = defaultdict(list)
    songs: dict[Hashable, Songs] = defaultdict(Songs)
    for track in _one_a_row(tracks):
        album = by_album[key := track.album_key()]
        # With another encoding or version among the seeds, a hidden track is not hidden.
        if len(album) < MOST_OF_AN_ALBUM and songs[key].admit(track):
            album.append(track)
    large = [[t.row for t in album] for album in by_album.values() if len(album) >= SMALLEST_ALBUM]
    chosen = np.random.default_rng(0).permutation(len(large))[:MOST_ALBUMS]
    return [large[i] for i in np.sort(chosen)]


def _sample(albums: Sequence[list[int]], lists: Lists, count: int) -> Ints:
    """Some whole albums and playlists, filled up with other tracks."""
    rows = {row for album in albums for row in album}
    members = lists.each()
    for i in np.random.default_rng(0).permutation(len(members)):
        if len(rows) + len(members[i]) <= MOST_TRACKS / 2:
            rows.update(members[i].tolist())
    filler = np.delete(np.arange(count), list(rows))[: MOST_TRACKS - len(rows)]
    return np.sort(np.array([*rows, *filler]))
