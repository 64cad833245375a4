"""OpenSubsonic's similarity endpoints. The user's own server checks each caller."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING
from xml.etree import ElementTree

from flask import Blueprint, Response, abort, jsonify, request

from ...errors import NoSuchCallError, NotFoundError, RefusalError, ServerError, SoundalikeError
from ...subsonic.client import CLIENT, CREDENTIALS, VERSION, Client, Json, several_at_once
from ..instant import InstantMix, Match
from ..jobs import message_of
from ..live import live

if TYPE_CHECKING:
    from ...store.songs import Link

routes = Blueprint("subsonic", __name__, url_prefix="/rest")

EXTENSION = {"name": "sonicSimilarity", "versions": [1]}
ENVELOPE = {"version": VERSION, "type": CLIENT, "serverVersion": "1", "openSubsonic": True}
GENERIC, MISSING_PARAMETER, NOT_FOUND = 0, 10, 70
NOT_XML = re.compile("[^\t\n\r -\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


class ParameterError(SoundalikeError):
    pass


def similar_songs(part: str, fields: Sequence[str], client: Client) -> Json:
    mix = _mix_for(client)
    found = mix.similar(mix.seeds(_text("id"), *fields), _count(50))
    return {part: {"song": [one.entry for one in found]}}


def sonic_similar_tracks(client: Client) -> Json:
    mix = _mix_for(client)
    found = mix.similar(mix.seeds(_text("id"), "id"), _count(10))
    return _sonic_matches(sorted(found, key=lambda one: -one.similarity))


def sonic_path(client: Client) -> Json:
    mix = _mix_for(client)
    (start,), (end,) = (mix.seeds(_text(name), "id") for name in ("startSongId", "endSongId"))
    return _sonic_matches(mix.path(start, end, _count(25)))


def extensions(client: Client) -> Json:
    """The server's own, and ours."""
    theirs: list[Json] = []
    with suppress(RefusalError, NoSuchCallError):  # It predates OpenSubsonic.
        theirs = client.get("getOpenSubsonicExtensions", "openSubsonicExtensions", list[Json])
    others = [one for one in theirs if one.get("name") != EXTENSION["name"]]
    return {"openSubsonicExtensions": [*others, EXTENSION]}


METHODS: dict[str, Callable[[Client], Json]] = {
    # Some servers number each kind from 1, so the kind that the protocol expects comes first.
    "getSimilarSongs": partial(
        similar_songs, "similarSongs", ["id", "parent", "album_id", "artist_id"]
    ),
    "getSimilarSongs2": partial(similar_songs, "similarSongs2", ["artist_id", "id", "album_id"]),
    "getSonicSimilarTracks": sonic_similar_tracks,
    "findSonicPath": sonic_path,
    "getOpenSubsonicExtensions": extensions,
}


@routes.route("/<method>", methods=["GET", "POST"])
def answer(method: str) -> Response:
    account, work = live().soundalike.settings.subsonic, METHODS.get(method.removesuffix(".view"))
    if not (account and work):
        abort(404)
    if request.user_agent.string == CLIENT:  # `subsonic.url` names the proxy, which leads here.
        return Response(status=508)
    given = {name: request.values[name] for name in CREDENTIALS if name in request.values}
    try:
        content = {"status": "ok", **ENVELOPE, **work(Client(account.url, given))}
    except Exception as error:
        content = {"status": "failed", **ENVELOPE, "error": _problem(error)}
    if request.values.get("f") == "json":
        return jsonify({"subsonic-response": content})
    root = _element("subsonic-response", {"xmlns": "http://subsonic.org/restapi", **content})
    return Response(ElementTree.tostring(root, "utf-8", xml_declaration=True), mimetype="text/xml")


@routes.after_request
def allow_any_site(response: Response) -> Response:
    """Apps in a browser need this. It gives nothing away, as each request holds its credentials."""
    response.headers["Access-Control-Allow-Origin"] = "*"
    response.headers["Access-Control-Allow-Headers"] = "*"
    return response


def _mix_for(client: Client) -> InstantMix:
    client.call("ping")
    state = live()

    def entry_of(link: "Link") -> Json | None:
        with suppress(RefusalError):
            entry = client.get("getSong", "song", Json, id=link.id)
            if entry.get("title", "") == link.title:  # The id may have gone to another song.
                return entry
            state.renew_songs(wait=False)
        return None

    return InstantMix(state, partial(several_at_once, entry_of), client.credentials.get("u", ""))


def _sonic_matches(found: Sequence[Match]) -> Json:
    return {"sonicMatch": [{"entry": one.entry, "similarity": one.similarity} for one in found]}


def _text(name: str) -> str:
    if not (value := request.values.get(name)):
        raise ParameterError(f"the parameter {name} is missing")
    return value


def _count(usual: int) -> int:
    if not re.fullmatch("[0-9]{1,10}", text := request.values.get("count") or str(usual)):
        raise ParameterError("count must be a whole number")
    return int(text)


def _problem(error: Exception) -> Json:
    """The caller may be anyone, and is not told the server's address or a file's path."""
    if isinstance(error, RefusalError):
        return {"code": error.code, "message": error.meaning}
    if isinstance(error, ParameterError | NotFoundError):
        code = NOT_FOUND if isinstance(error, NotFoundError) else MISSING_PARAMETER
        return {"code": code, "message": str(error)}
    live().report(message_of(error))
    failing = "the music server" if isinstance(error, ServerError) else "beets-soundalike"
    return {"code": GENERIC, "message": f"{failing} cannot answer: see the log of `serve`"}


def _element(name: str, content: object) -> ElementTree.Element:
    """In this protocol a plain value is an attribute, and a list repeats its element."""
    element = ElementTree.Element(name)
    if not isinstance(content, dict):
        element.text = _xml_text(content)
        return element
    for key, value in content.items():
        if not (key.isascii() and key.isidentifier()) or value is None:
            continue
        if isinstance(value, list | dict):
            element.extend(
                _element(key, v) for v in (value if isinstance(value, list) else [value])
            )
        else:
            element.set(key, _xml_text(value))
    return element


def _xml_text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else NOT_XML.sub("", str(value))
