"""Let in the user's own browser and scripts, and no other site."""

import ipaddress
import re
import socket
from urllib.parse import urlsplit

from flask import Response, request
from werkzeug.exceptions import Forbidden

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
FORM_TYPES = {"", "application/x-www-form-urlencoded", "multipart/form-data", "text/plain"}


def check_request(settings: Settings) -> None:
    host = request.headers.get("Host", "")
    if not _is_own(host, settings):
        raise Forbidden(
            "the server does not answer to this host name: "
            "list it in soundalike.hostnames, and set soundalike.password"
        )
    if _is_cross_site(host):
        raise Forbidden("requests from other sites are refused")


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
    origin = (request.origin or "").partition("://")[2]
    if request.origin is None or origin == host:
        return False
    # A proxy may have left the port out of `Host`, and then a page on any port has this origin.
    # But for such a page, a browser sends no write other than a form's without asking us first.
    is_like_a_form = request.method == "POST" and request.mimetype in FORM_TYPES
    return re.sub(r":\d+$", "", origin) != host or is_like_a_form
