"""python-mpd2's client, with limits on each answer as a whole.

Its own time limit is for one read, so a server that trickles or never ends would hold it for ever.
"""

import socket
import time
from typing import Any

from mpd import MPDClient, ProtocolError

LONGEST_ANSWER_BYTES = 64 * 2**20


class LimitedSocket(socket.socket):
    deadline, bytes_left = 0.0, 0

    def allow(self, seconds: float) -> None:
        self.deadline, self.bytes_left = time.monotonic() + seconds, LONGEST_ANSWER_BYTES
        self.settimeout(seconds)

    def recv_into(self, *args: Any, **options: Any) -> int:
        if (seconds_left := self.deadline - time.monotonic()) <= 0:
            raise TimeoutError
        if self.bytes_left <= 0:
            raise ProtocolError("the answer does not end")
        self.settimeout(seconds_left)
        count = super().recv_into(*args, **options)
        self.bytes_left -= count
        return count


class Client(MPDClient):  # type: ignore[misc]
    def _connect_tcp(self, host: str, port: int) -> LimitedSocket:
        return self._limited(super()._connect_tcp(host, port))

    def _connect_unix(self, path: str) -> LimitedSocket:
        with socket.socket(socket.AF_UNIX) as plain:
            plain.settimeout(self.timeout)
            plain.connect(path)
            return self._limited(plain)

    def _limited(self, plain: socket.socket) -> LimitedSocket:
        limited = LimitedSocket(fileno=plain.detach())
        limited.allow(self.timeout)
        return limited

    def _write_line(self, line: str) -> None:
        if self._sock:
            self._sock.allow(self.timeout)
        super()._write_line(line)

    def _read_line(self) -> Any:
        """MPD passes on file names that are not UTF-8. They then fit no track, and do no harm."""
        try:
            return super()._read_line()
        except UnicodeDecodeError as error:
            return error.object.decode(errors="replace").rstrip("\n")
