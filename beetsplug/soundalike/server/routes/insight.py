"""The map, the learned taste, and what went wrong."""

from typing import Any

import msgspec
import numpy as np
from flask import Blueprint, Response, current_app

from ...aspects import FEATURE_ASPECTS, by_aspect
from ...errors import NotAnalysedError
from ...library import experiments, files
from ...library.browsing import atlas
from ...library.browsing.atlas import Atlas
from ...library.sources import looking
from ...phrases import shown
from ...recommend.methods import METHODS
from ...recommend.signals import DEFAULT_WEIGHTS
from ..background import Job
from ..forms import Json, Page, parameters
from ..live import live

routes = Blueprint("insight", __name__)

MAP_SIDE = 10_000


@routes.get("/map")
def library_map() -> Response:
    state = live()
    collection, catalogue = state.collection.get(), state.index.get().search.catalogue
    basis = collection.model.edition, collection.model.files_revision, catalogue.digest
    state.map.start(lambda: _map_json(atlas.draw(state.db, collection, catalogue)), basis)
    report = _report(state.map)
    state.map.forget_failure()
    return report


@routes.get("/evaluation")
def evaluation() -> Response:
    return _report(live().evaluation)


@routes.post("/evaluation")
def evaluate() -> tuple[Response, int]:
    db = live().db
    live().evaluation.start(lambda: experiments.evaluate(db, list(METHODS)))
    return evaluation(), 202


@routes.get("/taste")
def taste() -> Json:
    equal = np.ones(len(FEATURE_ASPECTS)) / len(FEATURE_ASPECTS)
    shares, signals = equal, []
    try:
        collection = live().collection.renew()
    except NotAnalysedError:
        found = looking.look(live().db).sources
    else:
        found = collection.changes.sources
        if collection.has_lists:
            shares = equal * collection.taste.weights
            blend = zip(DEFAULT_WEIGHTS.items(), collection.taste.blend.tolist(), strict=True)
            signals = [{"name": name, "weight": x, "default": usual} for (name, usual), x in blend]
    return {
        "leans": bool((shares != equal).any()),
        "aspects": [
            {"name": name, "share": share, "equal": by_aspect(equal, FEATURE_ASPECTS)[name]}
            for name, share in by_aspect(shares, FEATURE_ASPECTS).items()
        ],
        "signals": signals,
        "sources": [
            {
                "name": shown(source.name),
                "kind": source.kind,
                "tracks": len(source.analysis_ids()),
                "notes": list(source.notes()),
            }
            for source in found
        ],
    }


@routes.get("/problems")
def problems() -> Json:
    wanted = parameters(Page)
    unreadable = current_app.extensions["unreadable"]
    found = [(None, path, "its tags cannot be read") for path in unreadable] + [
        (file.item_id, file.path, file.problem)
        for file in files.unsettled(live().db)[0]
        if file.problem
    ]
    return {
        "total": len(found),
        "problems": [
            {"id": item_id, "path": shown(path), "problem": problem}
            for item_id, path, problem in found[wanted.part]
        ],
    }


def _report(job: Job[Any]) -> Response:
    report = {"state": job.state, "result": job.result, "error": job.error}
    return Response(msgspec.json.encode(report), mimetype="application/json")


def _map_json(drawn: Atlas) -> msgspec.Raw:
    x, y = (drawn.positions.T * MAP_SIDE).round().astype(int).tolist()
    regions = [
        {"label": label, "x": round(x * MAP_SIDE), "y": round(y * MAP_SIDE)}
        for label, x, y in drawn.regions
    ]
    ids, region = drawn.ids.tolist(), drawn.region.tolist()
    result = {"ids": ids, "x": x, "y": y, "region": region, "regions": regions}
    return msgspec.Raw(msgspec.json.encode(result))
