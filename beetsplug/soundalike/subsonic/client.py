"""Calls to a Subsonic server. They go to its address alone, and follow no proxy or redirect."""

import secrets
import time
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from hashlib import md5
from typing import Any, TypeVar
from urllib.parse import urlencode

import msgspec
import urllib3

from ..errors import NoSuchCallError, RefusalError, ServerError
from ..settings import Account

T = TypeVar("T")
U = TypeVar("U")
Json = dict[str, Any]

VERSION = "1.16.1"
CLIENT = "soundalike"
CREDENTIALS = "u", "p", "t", "s", "apiKey"
NO_TOKENS = {10, 41, 42}  # What servers answer if they want the password itself.
WRONG_PASSWORD = 40
AT_ONCE = 8
TIMEOUT = urllib3.Timeout(connect=5, read=20)
LONGEST_SECONDS = 60
LARGEST_MB = 200
POOL = urllib3.PoolManager(maxsize=2 * AT_ONCE, retries=False, timeout=TIMEOUT)
HEADERS = {"User-Agent": CLIENT, "Content-Type": "application/x-www-form-urlencoded"}


class Problem(msgspec.Struct):
    code: int
    message: str = ""


@dataclass(frozen=True)
class Client:
    url: str
    credentials: Mapping[str, str] = field(repr=False)

    @classmethod
    def signed_in(cls, account: Account) -> "Client":
        """With a salted token where the server takes one."""
        salt = secrets.token_hex(8)
        token = md5((account.password + salt).encode(), usedforsecurity=False).hexdigest()
        encoded = f"enc:{account.password.encode().hex()}"
        for proof in {"t": token, "s": salt}, {"p": encoded}:
            client = cls(account.url, {"u": account.user, **proof})
            try:
                client.call("ping")
            except RefusalError as error:
                if error.code == WRONG_PASSWORD:
                    break
                if error.code not in NO_TOKENS or "p" in proof:
                    raise
            else:
                return client
        raise client.failure("refuses the user or the password in soundalike.subsonic")

    def call(self, method: str, **parameters: object) -> Json:
        """A form keeps the credentials out of the logs of the server and its proxies."""
        common = {"v": VERSION, "c": CLIENT, "f": "json", **self.credentials}
        data = self._post(method, urlencode(common | parameters, doseq=True))
        try:
            answer = msgspec.json.decode(data, type=dict[str, Json])["subsonic-response"]
            if answer["status"] == "ok":
                return answer
            problem = msgspec.convert(answer["error"], Problem, strict=False)
        except (msgspec.MsgspecError, KeyError, RecursionError) as error:
            raise self.failure(f"does not answer {method} as a Subsonic server would") from error
        # The server's own words may repeat what it was sent.
        raise RefusalError(self.url, method, problem.code)

    def get(self, method: str, part: str, kind: type[T], **parameters: object) -> T:
        """One part of the answer, checked against a type."""
        try:
            return msgspec.convert(self.call(method, **parameters).get(part), kind, strict=False)
        except msgspec.ValidationError as error:
            raise self.failure(f"gives no sound answer to {method}: {error}") from error

    def failure(self, what: str) -> ServerError:
        return ServerError(f"{self.url} {what}")

    def _post(self, method: str, form: str) -> bytes:
        address, deadline = f"{self.url}/rest/{method}.view", time.monotonic() + LONGEST_SECONDS
        data = bytearray()
        try:
            response = POOL.request(
                "POST", address, body=form, headers=HEADERS, redirect=False, preload_content=False
            )
            with response:
                if response.get_redirect_location():
                    raise self.failure("redirects: give its final address as subsonic.url")
                if response.status == 404:
                    raise NoSuchCallError(f"{self.url} does not know {method}: check subsonic.url")
                if response.status != 200:
                    raise self.failure(f"answers {method} with HTTP status {response.status}")
                while more := response.read1(2**20, decode_content=False):
                    data += more
                    if len(data) > LARGEST_MB * 10**6 or time.monotonic() > deadline:
                        raise self.failure(f"does not finish its answer to {method}")
        except urllib3.exceptions.NewConnectionError as error:
            cause = getattr(error.__cause__, "strerror", None) or "no connection"
            raise self.failure(f"cannot be reached: {cause}") from error
        except urllib3.exceptions.TimeoutError as error:
            raise self.failure(f"takes too long to answer {method}") from error
        except urllib3.exceptions.SSLError as error:
            raise self.failure(f"makes no secure connection: {error}") from error
        except urllib3.exceptions.HTTPError as error:
            raise self.failure(f"breaks off its answer to {method}") from error
        return bytes(data)


def several_at_once(ask: Callable[[T], U], each: Iterable[T]) -> list[U]:
    with ThreadPoolExecutor(AT_ONCE) as pool:
        return list(pool.map(ask, each))
