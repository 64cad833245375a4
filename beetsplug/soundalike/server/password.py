"""Ask for the password, and let nobody try many."""

import hmac
import math
import secrets
import threading
import time

from flask import Response, after_this_request, request
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import TooManyRequests, Unauthorized

FREE_GUESSES = 10
SECONDS_A_GUESS = 5


class Lock:
    """A guess that comes too soon is refused unread, so no thread waits and it tells nothing.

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
        is_right = _same(given, self._password)
        cookie = f"soundalike-{request.environ['SERVER_PORT']}"  # All ports share their cookies.
        if is_right and _same(request.cookies.get(cookie, ""), self._token):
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


def _same(text: str, secret: str) -> bool:
    return hmac.compare_digest(text.encode(), secret.encode())


def _challenge() -> Unauthorized:
    basic = WWWAuthenticate("basic", {"realm": "soundalike", "charset": "UTF-8"})
    return Unauthorized("give the password in soundalike.password", www_authenticate=basic)
