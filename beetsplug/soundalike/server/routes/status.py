"""How far the analysis has come, and what the page must load again."""

from flask import Blueprint

from ...library.saved import store, versions
from ...phrases import shown
from ...recommend.methods import METHODS
from ..forms import Json
from ..live import live

routes = Blueprint("status", __name__)


@routes.get("/status")
def status() -> Json:
    state, settings = live(), live().db.settings
    index, collection = state.index.get(), state.collection.value
    model = collection.model if collection else None
    return {
        **index.coverage._asdict(),
        "analysing": state.is_analysing(),
        "problem": state.analysis.error or state.problem,
        "library": str(index.search.catalogue.digest),
        "model": "" if model is None else f"{model.edition}/{model.files_revision}",
        "playlists": store.revision(state.db),
        "files": versions.revision(state.db),
        "folder": settings.playlist_folder and shown(settings.playlist_folder),
        "variety": settings.variety,
        "methods": list(METHODS),
    }


@routes.post("/analysis")
def analyse() -> tuple[Json, int]:
    live().start_analysis()
    return {}, 202
