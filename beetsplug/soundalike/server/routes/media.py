"""Audio and cover art, by item id alone."""

from pathlib import Path

from beets.util import syspath
from flask import Blueprint, Response, request, send_file
from werkzeug.wsgi import wrap_file

from ...errors import NotFoundError, SoundalikeError
from .. import covers, transcodes
from ..forms import Form, parameters
from ..live import api

routes = Blueprint("media", __name__)

BROWSER_FORMATS = {
    "MP3": "audio/mpeg",
    "AAC": "audio/mp4",
    "FLAC": "audio/flac",
    "OGG": "audio/ogg",
    "Opus": "audio/ogg",
    "WAVE": "audio/wav",
}


class Hearing(Form):
    transcode: bool = False


@routes.get("/tracks/<int:track_id>/cover")
def cover(track_id: int) -> Response:
    try:
        (track,) = api().tracks([track_id])
    except NotFoundError:
        return Response(status=204)
    if not (jpeg := covers.cover_of(Path(track.path), api().album_art(track))):
        return Response(status=204)
    response = Response(jpeg, mimetype="image/jpeg")
    response.add_etag()
    response.make_conditional(request)
    return response


@routes.get("/tracks/<int:track_id>/audio")
def audio(track_id: int) -> Response:
    (track,) = api().tracks([track_id])
    path = Path(syspath(track.path))  # For long paths on Windows.
    try:
        if not path.is_file():
            raise NotFoundError(f"the file of {track.label} is missing")
        if track.format in BROWSER_FORMATS and not parameters(Hearing).transcode:
            return _send(path, BROWSER_FORMATS[track.format])
        abandoned = request.environ["waitress.client_disconnected"]
        return _send(transcodes.flac_of(path, api().settings.timeout, abandoned), "audio/flac")
    except OSError as error:
        raise SoundalikeError(f"cannot play {track.label}: {error.strerror}") from error


def _send(path: Path, mimetype: str) -> Response:
    # Flask's own name and tag come from the path, which need not be text.
    response = send_file(path, mimetype, download_name="audio", etag=transcodes.tag_of(path))
    if (start := response.content_range.start) is not None:
        # Flask would send a range piece by piece, and a paused player would hold the thread.
        # Given the file itself, waitress sends `Content-Length` bytes as the player takes them.
        response.close()
        file = path.open("rb")
        file.seek(start)
        response.response = wrap_file(request.environ, file)
    return response
