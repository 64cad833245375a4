"""Tell a supervisor whether the server can do its work. This needs no password."""

from flask import Blueprint

from ...errors import LibraryBusyError, SoundalikeError
from ..forms import Json
from ..live import api

routes = Blueprint("health", __name__)


@routes.get("/health")
def health() -> tuple[Json, int]:
    try:
        api().is_empty()
    except LibraryBusyError:
        pass  # A restart would not end another program's import.
    except SoundalikeError:
        return {"ok": False}, 503
    return {"ok": True}, 200
