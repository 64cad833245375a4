"""The analysis and its problems, the map, and the learned taste."""

from typing import TYPE_CHECKING, Any

import msgspec
from flask import Blueprint

from ...phrases import shown
from ..forms import Form, Json, Page, body, parameters
from ..jobs import Job
from ..live import api, live

if TYPE_CHECKING:
    from ...engine.atlas import Atlas
    from ...engine.status import Learned

routes = Blueprint("insight", __name__)

MAP_SIDE = 10_000


class Analysing(Form):
    retry: bool = False


@routes.get("/status")
def status() -> Json:
    state, settings = live(), api().settings
    return {
        **api().index.get().coverage._asdict(),
        "analysing": state.is_analysing(),
        "problem": state.analysis.error or state.problem,
        "library": state.library_version(),
        "model": state.model_version(),
        "playlists": api().saved.version(),
        "files": api().saved_files.version(),
        "folder": settings.playlist_folder and shown(settings.playlist_folder),
        "variety": settings.variety,
        "record_listens": settings.record_listens,
        "methods": api().methods,
        "listener": settings.listener,
        "listeners": list(settings.listeners),
    }


@routes.post("/analysis")
def analyse() -> tuple[Json, int]:
    live().start_analysis(retry=body(Analysing).retry)
    return {}, 202


@routes.get("/problems")
def problems() -> Json:
    wanted = parameters(Page)
    found = [(None, path, "its tags cannot be read") for path in live().unreadable] + [
        (file.item_id, file.path, file.problem) for file in api().problems()
    ]
    return {
        "total": len(found),
        "problems": [
            {"id": item_id, "path": shown(path), "problem": problem}
            for item_id, path, problem in found[wanted.part]
        ],
    }


@routes.get("/map")
def library_map() -> Json:
    state, soundalike = live(), api()
    snapshot = (
        soundalike.snapshots.get()
    )  # With nothing analysed, this is an error and not a failed job.
    state.map.start(
        lambda: _map_json(soundalike.atlas()), (snapshot.model.versions, state.library_version())
    )
    report = _report(state.map)
    state.map.forget_failure()
    return report


@routes.get("/evaluation")
def evaluation() -> Json:
    return _report(live().evaluation[api().settings.listener])


@routes.post("/evaluation")
def evaluate() -> tuple[Json, int]:
    live().evaluation[api().settings.listener].start(api().evaluate)
    return evaluation(), 202


@routes.get("/learning")
def learning() -> Json:
    return _report(live().learning[api().settings.listener])


@routes.post("/learning")
def learn() -> tuple[Json, int]:
    soundalike = api()
    live().learning[api().settings.listener].start(lambda: _taste_json(soundalike.learn()))
    return learning(), 202


@routes.get("/taste")
def taste() -> Json:
    return _taste_json(api().taste())


def _report(job: Job[Any]) -> Json:
    return {"state": job.state, "result": job.result, "error": job.error}


def _taste_json(learned: "Learned") -> Json:
    return {
        "leans": learned.leans,
        "sounds": [{"word": word, "lists": count} for word, count in learned.sounds.items()],
        "aspects": [
            {"name": name, "share": aspect.share, "equal": aspect.equal}
            for name, aspect in learned.aspects.items()
        ],
        "signals": [
            {"name": name, "weight": weight, "default": default}
            for name, (weight, default) in learned.signals.items()
        ],
        "sources": [
            {
                "name": source.title,
                "kind": source.kind,
                "tracks": source.tracks,
                "notes": source.notes,
            }
            for source in learned.sources
        ],
    }


def _map_json(drawn: "Atlas") -> msgspec.Raw:
    x, y = (drawn.positions.T * MAP_SIDE).round().astype(int).tolist()
    regions = [
        {"label": label, "x": round(x * MAP_SIDE), "y": round(y * MAP_SIDE)}
        for label, x, y in drawn.regions
    ]
    ids, region = drawn.ids.tolist(), drawn.region.tolist()
    result = {"ids": ids, "x": x, "y": y, "region": region, "regions": regions}
    for place, name in enumerate(["tempo", "key", "energy"]):
        result[name] = [values[place] for values in drawn.measures]
    return msgspec.Raw(msgspec.json.encode(result))
