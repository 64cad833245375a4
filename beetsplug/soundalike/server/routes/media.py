"""Audio and cover art, by item id alone."""

from pathlib import Path

from beets.util import syspath
from flask import Blueprint, Response, request, send_file

from ...errors import NotFoundError, SoundalikeError
from ...library import listings
from ...library.browsing import covers
from .. import transcodes
from ..forms import Form, parameters
from ..live import live

routes = Blueprint("media", __name__)

# A paused player stops reading, and a longer answer would hold a thread until it went on.
LARGEST_RANGE = 2 * 10**6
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
    db = live().db
    track = listings.with_ids(db, [track_id]).get(track_id)
    if not track or not (jpeg := covers.cover_of(db, track)):
        return Response(status=204)
    response = Response(jpeg, mimetype="image/jpeg")
    response.add_etag()
    response.make_conditional(request)
    return response


@routes.get("/tracks/<int:track_id>/audio")
def audio(track_id: int) -> Response:
    db = live().db
    (track,) = listings.required(db, [track_id])
    path = Path(syspath(db.file_at(track.stored_path)))  # For long paths on Windows.
    try:
        if not path.is_file():
            raise NotFoundError(f"the file of {track.label} is missing")
        if track.format in BROWSER_FORMATS and not parameters(Hearing).transcode:
            return _send(path, BROWSER_FORMATS[track.format])
        abandoned = request.environ["waitress.client_disconnected"]
        return _send(transcodes.flac_of(path, db.settings.timeout, abandoned), "audio/flac")
    except OSError as error:
        raise SoundalikeError(f"cannot play {track.label}: {error.strerror}") from error


def _send(path: Path, mimetype: str) -> Response:
    if request.range and (span := request.range.range_for_length(path.stat().st_size)):
        start, stop = span
        request.environ["HTTP_RANGE"] = f"bytes={start}-{min(stop, start + LARGEST_RANGE) - 1}"
    # Flask's own name and tag come from the path, which need not be text.
    return send_file(path, mimetype, download_name="audio", etag=transcodes.stamp_of(path))
