"""A real Music Player Daemon, on loopback and with no sound."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager

import pytest

needed = pytest.mark.skipif(not shutil.which("mpd") and "CI" not in os.environ, reason="needs mpd")


@contextmanager
def running(home, music, playlists, *, port=None, settings=""):
    """Yield a function that sends a command, once the music is scanned."""
    port = port or free_port()
    (config := home / "mpd.conf").write_text(
        f'music_directory "{music}"\nplaylist_directory "{playlists}"\ndb_file "{home}/mpd.db"\n'
        f'bind_to_address "127.0.0.1"\nport "{port}"\nzeroconf_enabled "no"\n{settings}\n'
        'audio_output {\ntype "null"\nname "null"\n}\n'
    )
    with subprocess.Popen(["mpd", "--no-daemon", config], stderr=subprocess.DEVNULL) as process:
        try:
            with _connected(port, process) as connection, connection.makefile("rwb") as stream:
                stream.readline()

                def send(command, field=None):
                    """Return each value of `field` in the answer."""
                    stream.write(f"{command}\n".encode())
                    stream.flush()
                    values = []
                    while (line := stream.readline().decode().rstrip("\n")) != "OK":
                        assert line[:3] not in {"", "ACK"}, line
                        values += [line.partition(": ")[2]] * line.startswith(f"{field}: ")
                    return values

                send("update", "updating_db")
                while send("status", "updating_db"):
                    time.sleep(0.05)
                yield send
        finally:
            process.terminate()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def _connected(port, process):
    while process.poll() is None:
        try:
            return socket.create_connection(("127.0.0.1", port), timeout=60)
        except ConnectionRefusedError:
            time.sleep(0.05)
    raise AssertionError("MPD did not start")
