"""The page's record of what is played through, skipped and liked."""

from flask import Blueprint

from ...playlists.edits import Id
from ..forms import Form, Json, body
from ..live import api

routes = Blueprint("listens", __name__)


class Listen(Form):
    id: Id
    event: str


@routes.post("/listens")
def record() -> Json:
    listen = body(Listen)
    api().record(listen.id, listen.event)
    return {}


@routes.delete("/listens")
def forget() -> Json:
    return {"tracks": api().forget()}
