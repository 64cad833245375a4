"""The Flask app, and the one place where errors become responses."""

import mimetypes
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
from flask import Flask, Response, jsonify, request
from flask.json.provider import DefaultJSONProvider
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge
from werkzeug.routing import IntegerConverter

from ..errors import ConflictError, LibraryBusyError, NotFoundError, OptionError, SoundalikeError
from ..phrases import shown
from . import guard
from .jobs import message_of
from .live import Live
from .routes import (
    audiomuse,
    blind,
    files,
    health,
    insight,
    library,
    listens,
    media,
    playlists,
    subsonic,
    suggestions,
)

LARGEST_BODY = 10**6
STATUSES = {NotFoundError: 404, ConflictError: 409, LibraryBusyError: 503}
PACKAGE = Path(__file__).parents[1]
# The wheel has the page inside the package, and a clone has it at the top.
WEB = PACKAGE / "web" if (PACKAGE / "web").is_dir() else PACKAGE.parents[1] / "web"


class IdConverter(IntegerConverter):
    regex = "[0-9]{1,15}"  # SQLite takes 64 bits.


class QuickJson(DefaultJSONProvider):
    def dumps(self, obj: Any, **kwargs: Any) -> str:
        """The standard library takes ten times as long over a long playlist."""
        return msgspec.json.encode(obj, order="sorted").decode()


def create_app(live: Live) -> Flask:
    mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say otherwise.
    app = Flask(__name__, static_folder=WEB, static_url_path="/static")
    app.json = QuickJson(app)
    app.config["MAX_CONTENT_LENGTH"] = LARGEST_BODY
    app.extensions["soundalike"] = live
    app.url_map.converters["int"] = IdConverter
    app.add_url_rule("/", "page", partial(app.send_static_file, "index.html"))
    for part in blind, files, insight, library, listens, media, playlists, suggestions:
        app.register_blueprint(part.routes, url_prefix="/api")
    # These serve other programs, and have their own ways of letting callers in.
    outer = [part.routes for part in (audiomuse, health, subsonic)]
    for routes in outer:
        app.register_blueprint(routes)

    lock = guard.Lock(live.soundalike.settings.password)

    @app.before_request
    def admit() -> None:
        if request.blueprint in {routes.name for routes in outer}:
            return
        guard.check_request(live.soundalike.settings)
        lock.check_request()
        if len(request.args.getlist("listener")) > 1 and request.endpoint != "suggestions.mix":
            raise OptionError("listener", "can be repeated only for a mix")
        polled = request.endpoint == "insight.status" or request.blueprint == "media"
        live.note_request(awaited=not polled)

    app.after_request(guard.add_headers)
    app.register_error_handler(Exception, _as_json)
    return app


def _as_json(error: Exception) -> Response:
    if isinstance(error, RequestEntityTooLarge):
        what = "playlist file" if request.endpoint == "files.import_file" else "body"
        error.description = f"the {what} is over {(request.max_content_length or 0) // 10**6} MB"
    if isinstance(error, HTTPException):
        response = jsonify(error=shown(error.description or ""))
        response.status_code = error.code or 400
        response.headers.extend(h for h in error.get_headers() if h[0] != "Content-Type")
        return response
    if isinstance(error, OptionError) and error.option == "n":
        error = OptionError("count", error.problem)
    response = jsonify(error=message_of(error))
    response.status_code = STATUSES.get(
        type(error), 400 if isinstance(error, SoundalikeError) else 500
    )
    return response
