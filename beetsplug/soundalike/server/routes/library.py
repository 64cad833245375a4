"""Browsing and search."""

from collections.abc import Callable, Collection

import numpy as np
from flask import Blueprint
from numpy.typing import NDArray

from ...arrays import Ints
from ...errors import SoundalikeError
from ...library import listings, picking
from ...library.browsing.catalogue import TEXTS, Catalogue
from ...library.browsing.search import ALBUM_FIELDS, Search
from ...library.saved.completing import spread
from ...library.suggestions import Request, Scene, suggest
from ...playlists.editing import Id
from ...recommend.choice import Choice
from ...recommend.rules import Rules
from ...recommend.tracks import Track
from ..forms import Count, Json, Page, QueryText, parameters, track_json
from ..live import live

routes = Blueprint("library", __name__)


class Browse(Page):
    q: QueryText = ""
    album: Id | None = None
    artist: QueryText | None = None

    def scores(self, search: Search, fields: Collection[str]) -> Ints:
        return search.scores(self.q, fields) * self.within(search.catalogue)

    def within(self, catalogue: Catalogue) -> NDArray[np.bool_]:
        """Which items are of the album and the artist that are asked for."""
        items = np.ones(len(catalogue.ids), bool)
        if self.album is not None:
            items &= catalogue.album_ids == self.album
        if self.artist is not None:
            items &= catalogue.artist_named(self.artist)[1]
        return items


class Similar(Browse):
    count: Count = 10


@routes.get("/tracks")
def tracks() -> Json:
    wanted, search = parameters(Browse), live().index.get().search
    ids = search.tracks(wanted.q, wanted.scores(search, TEXTS))
    found = listings.with_ids(live().db, ids[wanted.part])
    return {
        "total": len(ids),
        "tracks": [track_json(found[i]) for i in ids[wanted.part] if i in found],
    }


@routes.get("/tracks/<int:track_id>")
def track(track_id: int) -> Json:
    return track_json(listings.required(live().db, [track_id])[0])


@routes.get("/albums")
def albums() -> Json:
    wanted, search = parameters(Browse), live().index.get().search
    catalogue, groups = search.catalogue, search.catalogue.by_album
    ranked = groups.ranked(wanted.scores(search, ALBUM_FIELDS))
    return {"total": len(ranked), "albums": _albums_json(catalogue, ranked[wanted.part])}


@routes.get("/artists")
def artists() -> Json:
    wanted, search = parameters(Browse), live().index.get().search
    catalogue = search.catalogue
    if wanted.artist is not None:
        names = [wanted.artist] if wanted.scores(search, ["artist"]).any() else []
        return _named_artists_json(catalogue, names, wanted.part)
    scores = search.credit_scores(wanted.q) * wanted.within(catalogue)[catalogue.credit_places]
    ranked = catalogue.by_artist.ranked(scores)
    return {"total": len(ranked), "artists": _artists_json(catalogue, ranked[wanted.part])}


@routes.get("/albums/similar")
def similar_albums() -> Json:
    catalogue, tracks, part = _similar(picking.albums)
    ranked = catalogue.by_album.holding(catalogue.places_of([track.id for track in tracks]))
    return {"total": len(ranked), "albums": _albums_json(catalogue, ranked[part])}


@routes.get("/artists/similar")
def similar_artists() -> Json:
    catalogue, tracks, part = _similar(picking.artists)
    return _named_artists_json(catalogue, [track.artists[0] for track in tracks], part)


def _similar(pick: Callable[[Scene], list[Choice]]) -> tuple[Catalogue, list[Track], slice]:
    """One track from each of the groups that are most like the tracks asked for."""
    wanted, db, search = parameters(Similar), live().db, live().index.get().search
    if not (wanted.q or wanted.artist or wanted.album is not None):
        raise SoundalikeError("give an album, an artist or a query")
    ids = search.catalogue.ids[wanted.scores(search, TEXTS) > 0].tolist()
    # Looking at an album is no reason to analyse it.
    seeds = [one.id for one in listings.with_ids(db, spread(ids)).values() if one.analysis_id]
    request = Request(seeds, Rules(wanted.count, db.settings.variety), heard=ids)
    choices = suggest(db, request, live().collection, pick).choices if seeds else []
    return search.catalogue, [choice.track for choice in choices], wanted.part


def _albums_json(catalogue: Catalogue, groups: Ints) -> list[Json]:
    return [
        {
            "id": int(catalogue.album_ids[first]),
            "title": catalogue.texts["album"].at(first),
            "artist": catalogue.album_artists.at(first),
            "year": int(catalogue.years[first]),
            "tracks": size,
            "cover": int(catalogue.ids[first]),
        }
        for first, size in catalogue.by_album.each(groups)
    ]


def _artists_json(catalogue: Catalogue, groups: Ints) -> list[Json]:
    covers = catalogue.ids[catalogue.credit_places]
    return [
        {"name": catalogue.credits.at(first), "tracks": size, "cover": int(covers[first])}
        for first, size in catalogue.by_artist.each(groups)
    ]


def _named_artists_json(catalogue: Catalogue, names: list[str], part: slice) -> Json:
    found = []
    for name, items in map(catalogue.artist_named, names[part]):
        if len(ids := catalogue.ids[catalogue.order[items[catalogue.order]]]):
            found.append({"name": name, "tracks": len(ids), "cover": int(ids[0])})
    return {"total": len(names), "artists": found}
