"""`beet soundalike mpd` as a process, and servers that misbehave."""

import signal
import socket
import threading
import time
from contextlib import contextmanager, suppress

import pytest

from beetsplug.soundalike.mpd.address import Address
from beetsplug.soundalike.mpd.connection import Connection, MpdError

from support import mpd
from support.demo import SEED_FILE

PASSWORD = "open@sesame"
HELLO = b"OK MPD 0.23.5\n"
GUARDED = 'password "open-sesame@read,add"\ndefault_permissions "read,add,control,admin"\n'


@pytest.fixture(autouse=True)
def no_address(monkeypatch):
    monkeypatch.delenv("MPD_HOST", raising=False)
    monkeypatch.delenv("MPD_PORT", raising=False)


@mpd.needed
@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_it_follows_on_a_socket_until_it_is_stopped(beets, monkeypatch, tmp_path_factory, stop):
    path = tmp_path_factory.mktemp("mpd") / "socket"
    settings = f'{GUARDED}bind_to_address "{path}"'
    with mpd.running(beets.home, beets.music, beets.home, settings=settings) as send:
        monkeypatch.setenv("MPD_HOST", f"wrong@{path}")
        assert "refuses the password" in beets.error("soundalike", "mpd")
        monkeypatch.setenv("MPD_HOST", f"open-sesame@{path}")
        send(f'add "{SEED_FILE}"')
        send("play")
        with beets.start("-vv", "soundalike", "mpd", "--ahead", 2) as process:
            try:
                lines = [process.stdout.readline() for _ in range(2)]
            finally:
                process.send_signal(stop)
            out, err = process.communicate()
        assert len(send("playlistinfo", "file")) == 3
    assert (process.returncode, out) == (0, "")
    assert all(" - " in line for line in lines)
    assert "sesame" not in err
    assert "Traceback" not in err


def test_a_server_that_is_down_is_one_line(beets):
    settings = {"host": "127.0.0.1", "port": mpd.free_port(), "password": PASSWORD}
    config = beets.home / "config.yaml"
    config.write_text(f'{config.read_text()[:-1]}, "mpd": {settings}}}')
    (line,) = beets.run("soundalike", "mpd", status=1).stderr.splitlines()
    assert f"MPD at 127.0.0.1 port {settings['port']} cannot be reached" in line
    assert "sesame" not in line + beets.run("config").stdout


def test_a_password_in_the_host_is_redacted(beets, monkeypatch):
    monkeypatch.setenv("MPD_HOST", f"{PASSWORD}@127.0.0.1")
    beets.configure({"mpdstats": {}})
    assert "sesame" not in beets.run("config", "-d").stdout


@pytest.mark.parametrize(
    ("text", "host", "password"),
    [
        ("box", "box", ""),
        ("a@b@box", "box", "a@b"),
        ("pw@/run/mpd", "/run/mpd", "pw"),
        ("/run/a@b", "/run/a@b", ""),
        ("@mpd", "@mpd", ""),
        ("pw@@mpd", "@mpd", "pw"),
    ],
)
def test_forms_of_the_host(monkeypatch, text, host, password):
    monkeypatch.setenv("MPD_HOST", text)
    monkeypatch.setenv("MPD_PORT", "7")
    assert Address.read() == Address(host, 7, password)


def silent(peer):
    peer.recv(1)


def trickling(peer):
    while True:
        peer.sendall(b"O")
        time.sleep(0.02)


def endless(peer):
    peer.sendall(HELLO)
    while True:
        peer.sendall(b"x" * 2**20)


def answering(answer):
    def serve(peer):
        peer.sendall(HELLO)
        while asked := peer.recv(1000):
            peer.sendall(answer.replace(b"%s", asked.strip()))

    return serve


@contextmanager
def listening(serve):
    def accept():
        with server.accept()[0] as peer, suppress(OSError):
            serve(peer)

    with socket.create_server(("127.0.0.1", 0)) as server:
        (thread := threading.Thread(target=accept)).start()
        yield server.getsockname()[1]
        thread.join()


@pytest.mark.parametrize(
    "serve",
    [
        silent,
        trickling,
        endless,
        lambda peer: None,
        lambda peer: peer.sendall(b"\xff\xfeHTTP/1.1 400\n"),
        answering(b"OK\n"),
        answering(b"%s\nOK\n"),
        answering(b"ACK [999@0] {x} %s\n"),
        answering(b"ACK %s\n"),
    ],
)
def test_a_server_that_is_slow_or_talks_nonsense(serve):
    def look():
        connection.open()
        connection.player()

    with listening(serve) as port:
        connection = Connection(Address("127.0.0.1", port, PASSWORD), timeout=0.2)
        with pytest.raises(MpdError, match=f"^MPD at 127.0.0.1 port {port} ") as caught:
            look()
    assert "sesame" not in str(caught.value)
    assert not connection.is_open
