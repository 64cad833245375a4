"""Listen on a port until told to stop."""

import errno
import ipaddress
import logging
import signal
import socket
from collections.abc import Callable
from contextlib import suppress

from waitress.server import create_server

from ..errors import SoundalikeError
from ..playlists.reading import LARGEST_MB
from ..settings import Settings
from .app import create_app
from .live import Live
from .routes.media import LARGEST_RANGE

THREADS = 16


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
        channel_request_lookahead=1,  # Lets a request learn that its client has gone.
        max_request_body_size=2 * LARGEST_MB * 10**6,
        outbuf_overflow=2 * LARGEST_RANGE,  # Or each range goes through a temporary file.
    )
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with suppress(KeyboardInterrupt):
            live.start()
            announce(_url(listener))
            server.run()
    finally:
        live.stop()


def _url(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"
