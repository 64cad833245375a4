"""The blind test. No answer names a method until the listener has judged its list."""

from flask import Blueprint
from msgspec import field

from ...playlists.edits import Id, Ids
from ..forms import Form, Json, body, track_json
from ..live import api

routes = Blueprint("blind", __name__)


class Starting(Form):
    seed: Id | None = None


class Answer(Form):
    best: Id
    fitting: Ids = field(default_factory=list)


@routes.post("/blind")
def start() -> Json:
    trial_id, seed, lists = api().blind_test.start(body(Starting).seed)
    (seed_json,), *lists_json = ([*map(track_json, api().tracks(ids))] for ids in ([seed], *lists))
    return {"id": trial_id, "seed": seed_json, "lists": lists_json}


@routes.post("/blind/<int:trial_id>")
def answer(trial_id: int) -> Json:
    given = body(Answer)
    return {"methods": api().blind_test.answer(trial_id, given.best, given.fitting)}


@routes.get("/blind")
def results() -> Json:
    found = api().blind_test.results()
    standings = [
        one._asdict() | {"fitting": one.fitting and one.fitting._asdict()}
        for one in found.standings
    ]
    return found._asdict() | {"standings": standings}
