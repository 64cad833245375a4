"""The questions that are put to MPD. Whatever goes wrong becomes one line.

No line quotes the server, which could repeat the password.
"""

import time
from collections.abc import Generator, Iterable
from contextlib import contextmanager, suppress
from typing import Any

import mpd
from mpd import FailureResponseCode as Code

from ..errors import SoundalikeError
from .address import Address
from .client import Client
from .state import Player, Song

TIMEOUT_SECONDS = 10.0
SONGS_AN_ANSWER = 5000  # MPD hangs up on a client whose answer outgrows its buffer.
MOST_SONGS = 5_000_000
REFUSALS = {
    Code.PASSWORD: "refuses the password: check MPD_HOST or mpd.password",
    Code.PERMISSION: "needs a password that may read and add: put it in MPD_HOST or mpd.password",
    Code.PLAYLIST_MAX: "has a full queue: remove some tracks, or turn on consume",
}
NONSENSE = "does not answer as MPD 0.21 or later does: check the address"


class MpdError(SoundalikeError):
    """The connection is closed after this."""


class Connection:
    def __init__(self, address: Address, timeout: float = TIMEOUT_SECONDS) -> None:
        self.address, self._timeout = address, timeout
        self._client, self.is_open = Client(), False
        self._queue_version: str | None = None
        self._queue: list[str] = []

    def open(self) -> None:
        self._client, self._queue_version = Client(), None
        self._client.timeout = self._timeout
        with self._asking() as client:
            client.connect(self.address.host, self.address.port)
            if self.address.password:
                client.password(self.address.password)
            client.tagtypes("clear")
            client.tagtypes("enable", "artist", "title")
        self.is_open = True

    def close(self) -> None:
        self.is_open = False
        with suppress(OSError):
            self._client.disconnect()

    def player(self) -> Player:
        with self._asking() as client:
            status = client.status()
            if status["playlist"] != self._queue_version:
                client.command_list_ok_begin()  # Nothing can change between the two.
                client.status()
                client.playlistinfo()
                status, entries = client.command_list_end()
                self._queue = [_first(entry["file"]) for entry in entries]
                self._queue_version = status["playlist"]
            position = int(status["song"]) if "song" in status else None
            if position is not None and position not in range(len(self._queue)):
                raise mpd.ProtocolError("the song is not in the queue")
            return Player(
                self._queue,
                position,
                status["state"],
                elapsed=float(status.get("elapsed", 0)),
                duration=float(status.get("duration", 0)),
                has_next="nextsong" in status,
                is_random=status["random"] == "1",
                is_looping=status["repeat"] == "1" and status["consume"] != "1",
                has_error="error" in status,
                seen_at=time.monotonic(),
            )

    def database_version(self) -> tuple[str, ...]:
        with self._asking() as client:
            stats = client.stats()
            return tuple(str(stats.get(key)) for key in ("db_update", "songs", "db_playtime"))

    def songs(self) -> list[Song]:
        songs: list[Song] = []
        with self._asking() as client:
            for start in range(0, MOST_SONGS, SONGS_AN_ANSWER):
                some = client.search("file", "", "window", (start, start + SONGS_AN_ANSWER))
                songs += map(_song, some)
                if len(some) < SONGS_AN_ANSWER:
                    break
        return songs

    def stickers(self, names: Iterable[str]) -> dict[str, dict[str, str]] | None:
        """Each sticker's values by URI, or None if MPD has no sticker file."""
        with self._asking() as client:
            try:
                found = {name: client.sticker_find("song", "", name) for name in names}
            except mpd.CommandError as error:
                if error.errno in {Code.UNKNOWN, Code.PERMISSION}:
                    return None
                raise
            return {
                name: {one["file"]: one["sticker"].partition("=")[2] for one in songs}
                for name, songs in found.items()
            }

    def append(self, uri: str) -> bool:
        """Return False if MPD has lost the song."""
        with self._asking() as client:
            try:
                client.addid(uri)  # `add` would take a whole folder of that name.
            except mpd.CommandError as error:
                if error.errno is Code.NO_EXIST:
                    return False
                raise
        return True

    @contextmanager
    def _asking(self) -> Generator[Client]:
        try:
            yield self._client
            return
        except mpd.CommandError as error:
            problem = REFUSALS.get(error.errno, "refuses a command: see its log")
        except TimeoutError:
            problem = f"does not answer within {self._timeout:g} seconds"
        except mpd.ConnectionError:
            problem = "has closed the connection"
        except OSError as error:
            problem = f"cannot be reached: {error.strerror or 'check the address'}"
        except (mpd.MPDError, ValueError, LookupError, TypeError, AttributeError):
            problem = NONSENSE
        self.close()
        raise MpdError(f"MPD at {self.address} {problem}")


def _song(fields: dict[str, Any]) -> Song:
    uri, title, artist = (_first(fields.get(key, "")) for key in ("file", "title", "artist"))
    return Song(uri, float(fields.get("duration", 0)), title, artist)


def _first(value: str | list[str]) -> str:
    return value if isinstance(value, str) else value[0]
