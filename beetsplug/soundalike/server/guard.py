"""Let in the user's own browser and scripts, and no other site."""

import hmac
import ipaddress
import math
import re
import secrets
import socket
import threading
import time
from urllib.parse import urlsplit

from flask import Response, after_this_request, request
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Forbidden, TooManyRequests, Unauthorized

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

FREE_GUESSES = 10
SECONDS_A_GUESS = 5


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


class Lock:
    """Asks for the password, and lets nobody try many.

    A guess that comes too soon is refused unread, so no thread waits and it tells nothing.

    Behind a proxy, a guesser has the user's address. A browser that has given the password is
    therefore known by a cookie, which spares it the wait but does not replace the password.
    """

    def __init__(self, password: str) -> None:
        self._password, self._token = password, secrets.token_urlsafe()
        self._counting = threading.Lock()
        self._forgiven_at: dict[str | None, float] = {}

    def check_request(self) -> None:
        if not self._password:
            return
        given = request.authorization.password if request.authorization else None
        if not given:
            raise _challenge()
        is_right = is_same(given, self._password)
        cookie = f"soundalike-{request.environ['SERVER_PORT']}"  # All ports share their cookies.
        if is_right and is_same(request.cookies.get(cookie, ""), self._token):
            return
        self._count(request.remote_addr, is_right=is_right)
        if not is_right:
            raise _challenge()

        @after_this_request
        def remember(response: Response) -> Response:
            response.set_cookie(cookie, self._token, httponly=True, samesite="Lax")
            return response

    def _count(self, address: str | None, *, is_right: bool) -> None:
        with self._counting:
            now = time.monotonic()
            owed = max(0, self._forgiven_at.get(address, now) - now)
            if (wait := math.ceil(owed - (FREE_GUESSES - 1) * SECONDS_A_GUESS)) > 0:
                message = f"too many wrong passwords: try again in {wait} s"
                raise TooManyRequests(message, retry_after=wait)
            if not is_right:
                self._forgiven_at = {a: at for a, at in self._forgiven_at.items() if at > now}
                self._forgiven_at[address] = now + owed + SECONDS_A_GUESS


def is_same(text: str, secret: str) -> bool:
    return hmac.compare_digest(text.encode(), secret.encode())


def _challenge() -> Unauthorized:
    basic = WWWAuthenticate("basic", {"realm": "soundalike", "charset": "UTF-8"})
    return Unauthorized("give the password in soundalike.password", www_authenticate=basic)
