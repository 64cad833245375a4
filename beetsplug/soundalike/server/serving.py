"""Listen on a port until told to stop."""

import errno
import ipaddress
import logging
import signal
import socket
import threading
from collections.abc import Callable
from contextlib import suppress

from waitress.channel import HTTPChannel
from waitress.server import BaseWSGIServer, create_server

from ..errors import SoundalikeError
from ..limits import LARGEST_PLAYLIST_MB
from ..settings import Settings
from .app import create_app
from .live import Live
from .refreshing import keep_refreshing

THREADS = 16
# Each paused player keeps a socket and a file open, and `select` stops at 1,024 of those.
CONNECTIONS = 400


class PatientChannel(HTTPChannel):
    """waitress takes a paused player for an idle client, and would hang up on it."""

    _last_activity = 0.0

    @property
    def last_activity(self) -> float:
        """A client is not idle while part of its answer is unsent."""
        return float("inf") if self.total_outbufs_len else self._last_activity

    @last_activity.setter
    def last_activity(self, when: float) -> None:
        self._last_activity = when


def listen(settings: Settings) -> socket.socket:
    host, port = settings.host, settings.port
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, *_, address = min(found)  # IPv4 first.
        if not settings.password and not ipaddress.ip_address(address[0]).is_loopback:
            raise SoundalikeError(f"other machines can reach {host}: set soundalike.password")
        return socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise SoundalikeError(
                f"port {port} is in use, perhaps by this page: choose another with --port"
            ) from error
        raise SoundalikeError(f"cannot listen on {host} port {port}: {error}") from error


def serve(live: Live, listener: socket.socket, announce: Callable[[str], None]) -> None:
    """Call `announce` with the page's URL once it answers."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # A page of covers fills it.
    server = create_server(
        create_app(live),
        sockets=[listener],
        threads=THREADS,
        connection_limit=CONNECTIONS,
        channel_request_lookahead=1,  # Lets a request learn that its client has gone.
        max_request_body_size=2 * LARGEST_PLAYLIST_MB * 10**6,
    )
    assert isinstance(server, BaseWSGIServer)
    server.channel_class = PatientChannel
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with suppress(KeyboardInterrupt):
            live.start()
            announce(_url(listener))
            if live.soundalike.settings.refresh_minutes:
                threading.Thread(target=keep_refreshing, args=[live], daemon=True).start()
            server.run()
    finally:
        live.stop()


def _url(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"
