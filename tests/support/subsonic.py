"""A real Supysonic on loopback, and a go-between that makes it misbehave or act as others do."""

import json
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from pathlib import Path
from urllib.parse import parse_qs, urlencode

import urllib3

from support.nginx import free_ports, listens
from support.waiting import wait_for

PASSWORD = "hunter2 é&="
CONFIG = """
[base]
database_uri = sqlite:///{home}/supysonic.db
[webapp]
cache_dir = {home}/cache
mount_webui = no
online_lyrics = no
[daemon]
run_watcher = no
socket = {home}/daemon
"""
FORM = {"Content-Type": "application/x-www-form-urlencoded"}
NUMBERS = count()


@contextmanager
def supysonic(home, music):
    """Yield the account of its administrator."""
    (home / "supysonic.conf").write_text(CONFIG.format(home=home))
    cli, server = (Path(sys.executable).with_name(f"supysonic-{x}") for x in ("cli", "server"))
    for arguments in (
        ["user", "add", "admin", "-p", PASSWORD],
        ["user", "setroles", "--admin", "admin"],
        ["folder", "add", "music", music],
        ["folder", "scan", "--foreground", "music"],
    ):
        subprocess.run([cli, *arguments], cwd=home, check=True, capture_output=True)
    (port,) = free_ports(1)
    command = [server, "--server", "waitress", "--host", "127.0.0.1", "--port", str(port)]
    with subprocess.Popen(command, cwd=home, stderr=subprocess.DEVNULL) as process:
        try:
            wait_for(lambda: listens(port))
            yield User(f"http://127.0.0.1:{port}", "admin")
        finally:
            process.terminate()


class User:
    def __init__(self, url, name, password=PASSWORD):
        self.url, self.name, self.password = url, name, password

    def at(self, url):
        return User(url.rstrip("/"), self.name, self.password)

    def settings(self, **more):
        return {"url": self.url, "user": self.name, "password": self.password, **more}

    def raw(self, method, **parameters):
        given = {"u": self.name, "p": self.password, "v": "1.16.1", "c": "test", **parameters}
        return urllib3.request(
            "GET", f"{self.url}/rest/{method}?{urlencode(given, doseq=True)}"
        ).data

    def answer(self, method, **parameters):
        return json.loads(self.raw(method, f="json", **parameters))["subsonic-response"]

    def call(self, method, **parameters):
        answer = self.answer(method, **parameters)
        assert answer["status"] == "ok", answer
        return answer

    def another(self, password=PASSWORD):
        name = f"user{next(NUMBERS)}"
        self.call("createUser", username=name, password=password, email="")
        return User(self.url, name, password)

    def songs(self):
        """By "artist/title"."""
        listed = self.call("search3", query="", songCount=500)["searchResult3"]["song"]
        return {f"{song['artist']}/{song['title']}": song for song in listed}

    def playlists(self):
        """Each with its entries, by name. No two may have the same."""
        listed = self.call("getPlaylists")["playlists"].get("playlist", [])
        by_name = {p["name"]: self.call("getPlaylist", id=p["id"])["playlist"] for p in listed}
        assert len(by_name) == len(listed)
        return by_name


class GoBetween(ThreadingHTTPServer):
    """`change(method, form, answer)` may alter an answer, or return a status, headers and body."""

    def __init__(self, upstream):
        super().__init__(("127.0.0.1", 0), Handler)
        self.upstream, self.url = upstream, f"http://127.0.0.1:{self.server_port}"
        self.change, self.calls = lambda method, form, answer: None, []


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        response = urllib3.request(
            "POST", self.server.upstream + self.path, body=body, headers=FORM
        )
        whole = response.json()
        method, form = Path(self.path).stem, {k: v[0] for k, v in parse_qs(body.decode()).items()}
        self.server.calls.append(method)
        other = self.server.change(method, form, whole["subsonic-response"])
        status, headers, data = other or (200, {}, json.dumps(whole).encode())
        self.send_response(status)
        for name, value in {"Content-Length": len(data), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        with suppress(ConnectionError):  # The caller may have given up.
            self.wfile.write(data)

    def log_message(self, *_):
        pass


@contextmanager
def go_between(upstream):
    with GoBetween(upstream) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def songs_in(answer):
    """Every song of an answer, to be changed in place."""
    yield from answer.get("searchResult3", {}).get("song", [])
    yield from answer.get("playlist", {}).get("entry", [])
    yield from [answer["song"]] if "song" in answer else []
