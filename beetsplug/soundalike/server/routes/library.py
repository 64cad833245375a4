"""Browsing and search."""

from collections.abc import Collection

import numpy as np
from flask import Blueprint

from ...arrays import Ints
from ...library import listings
from ...library.catalogue import TEXTS
from ...library.saved import exchange, store
from ...library.search import ALBUM_FIELDS, ARTIST_FIELDS, Search
from ...phrases import shown
from ...playlists.editing import Id
from ...recommend.methods import METHODS
from ..forms import Json, Page, QueryText, parameters, track_json
from ..live import live

routes = Blueprint("library", __name__)


class Browse(Page):
    q: QueryText = ""
    album: Id | None = None
    artist: QueryText | None = None

    def scores(self, search: Search, fields: Collection[str]) -> Ints:
        catalogue, scores = search.catalogue, search.scores(self.q, fields)
        if self.album is not None:
            scores = scores * (catalogue.album_ids == self.album)
        if self.artist is not None:
            names = catalogue.artists, catalogue.texts["artist"], catalogue.album_artists
            scores = scores * np.any([column.where(self.artist) for column in names], axis=0)
        return scores


@routes.get("/status")
def status() -> Json:
    state = live()
    index, collection, folder = state.index.get(), state.collection.value, exchange.folder(state.db)
    return {
        **index.coverage._asdict(),
        "analysing": state.is_analysing(),
        "problem": state.analysis.error or state.problem,
        "library": index.search.catalogue.digest,
        "model": f"{collection.model.edition}/{collection.model.files_revision}"
        if collection
        else "",
        "playlists": store.revision(state.db),
        "folder": folder and shown(folder),
        "variety": state.db.settings.variety,
        "methods": list(METHODS),
    }


@routes.post("/analysis")
def analyse() -> tuple[Json, int]:
    live().start_analysis()
    return {}, 202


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
    return {
        "total": len(ranked),
        "albums": [
            {
                "id": int(catalogue.album_ids[first]),
                "title": catalogue.texts["album"].at(first),
                "artist": catalogue.album_artists.at(first),
                "year": int(catalogue.years[first]),
                "tracks": size,
                "cover": int(catalogue.ids[first]),
            }
            for first, size in groups.each(ranked[wanted.part])
        ],
    }


@routes.get("/artists")
def artists() -> Json:
    wanted, search = parameters(Browse), live().index.get().search
    catalogue, groups = search.catalogue, search.catalogue.by_artist
    ranked = groups.ranked(wanted.scores(search, ARTIST_FIELDS))
    return {
        "total": len(ranked),
        "artists": [
            {
                "name": catalogue.artists.at(first),
                "tracks": size,
                "cover": int(catalogue.ids[first]),
            }
            for first, size in groups.each(ranked[wanted.part])
        ],
    }
