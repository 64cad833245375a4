"""Let in the user's own browser and scripts, and no other site or person."""

import hmac
import ipaddress
import socket
from urllib.parse import urlsplit

from flask import Response, request
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Forbidden, Unauthorized

from ..settings import Settings

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; media-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'"
)
HEADERS = {
    "Content-Security-Policy": POLICY,
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    # Item ids are reused, so nothing may be shown again without asking.
    "Cache-Control": "private, no-cache",
}


def check_request(settings: Settings) -> None:
    host = request.headers.get("Host", "")
    if not _is_own(host, settings):
        raise Forbidden(
            "the server does not answer to this host name: "
            "list it in soundalike.hostnames, and set soundalike.password"
        )
    if _is_cross_site(host):
        raise Forbidden("requests from other sites are refused")
    given = (request.authorization.password or "") if request.authorization else ""
    if settings.password and not hmac.compare_digest(given.encode(), settings.password.encode()):
        challenge = WWWAuthenticate("basic", {"realm": "soundalike", "charset": "UTF-8"})
        raise Unauthorized("give the password in soundalike.password", www_authenticate=challenge)


def add_headers(response: Response) -> Response:
    response.headers.update(HEADERS)
    return response


def _is_own(host: str, settings: Settings) -> bool:
    """A site can point its own name at this machine, and then pass for the page."""
    try:
        name = urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return False
    try:
        return ipaddress.ip_address(name).is_loopback or bool(settings.password)
    except ValueError:
        machine = socket.gethostname()
        names = [settings.host, *settings.hostnames, machine, f"{machine}.local"]
        return name == "localhost" or bool(settings.password and name in map(str.lower, names))


def _is_cross_site(host: str) -> bool:
    if request.endpoint == "page":  # A link may lead here.
        return False
    # Browsers send the first header only to loopback and HTTPS, and the second with every write.
    if site := request.headers.get("Sec-Fetch-Site"):
        return site not in {"same-origin", "none"}
    return request.origin is not None and request.origin.partition("://")[2] != host
