"""Who may use the server, and what it does with requests that make no sense."""

import random
import socket
from urllib.parse import quote, urlsplit

import pytest

from support.client import basic
from support.waiting import wait_for


def test_foreign_hosts_and_sites_are_refused(server):
    own = urlsplit(server.url).netloc
    for host in "example.org", "localhost.example.org", "127.0.0.1.example.org", "[", "":
        assert server.send("GET", "/api/status", headers={"Host": host}).status == 403
    assert server.send("GET", "/api/status", headers={"Host": "localhost:1"}).status == 200
    for headers in (
        {"Origin": "http://example.org"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ):
        assert server.send("POST", "/api/playlists", {}, headers).status == 403
        assert server.send("GET", "/api/tracks/1/audio", None, headers).status == 403
    assert server.get("playlists")["playlists"] == []
    assert server.send("POST", "/api/playlists", {}, {"Origin": f"http://{own}"}).status == 200

    page = server.send("GET", "/", headers={"Sec-Fetch-Site": "cross-site"})
    assert page.status == 200
    assert "default-src 'none'" in page.headers["Content-Security-Policy"]
    for path in "/static/../pyproject.toml", "/static/%2e%2e/pyproject.toml":
        assert server.send("GET", path).status == 404


def test_a_password_guards_every_route(beets):
    assert "set soundalike.password" in beets.error("soundalike", "serve", "--host", "0.0.0.0")
    beets.configure(password="sésame", hostnames="music.example.org")
    assert "sésame" not in beets.run("config").stdout
    with beets.serving() as server:
        for path in "/", "/api/status", "/api/tracks/1/audio", "/static/index.html":
            for headers in {}, basic("sesame"), {"Authorization": "Bearer x"}:
                refused = server.send("GET", path, headers=headers)
                assert refused.status == 401
                assert refused.headers["WWW-Authenticate"].startswith("Basic")
            assert server.send("GET", path, headers=basic("sésame")).status == 200
        for host, status in ("music.example.org", 200), ("other.example.org", 403):
            assert server.send("GET", "/", None, basic("sésame") | {"Host": host}).status == status


def test_password_guesses_are_slowed_for_all_but_a_browser_that_has_given_it(beets):
    beets.configure(password="sésame")
    with beets.serving() as server:

        def answer(password, **headers):
            return server.send("GET", "/api/status", headers=basic(password) | headers)

        cookie = answer("sésame").headers.get("Set-Cookie", "").partition(";")[0]
        statuses = [answer(f"guess {i}").status for i in range(60)]
        assert statuses[:10] == [401] * 10
        assert statuses.count(429) > 45

        wait_for(lambda: int(answer("guess").headers.get("Retry-After", 0)) > 1)
        unread = answer("sésame", Cookie=f"{cookie}x")  # Or the answer would tell a guesser.
        assert (unread.status, int(unread.headers["Retry-After"]) > 0) == (429, True)
        assert answer("sésame", Cookie=cookie).status == 200
        assert answer("guess", Cookie=cookie).status == 429
        wait_for(lambda: answer("sésame").status == 200)


def test_a_busy_port(analysed):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port} is in use" in analysed.error("soundalike", "serve", "--port", port)
    assert "--port must be" in analysed.error("soundalike", "serve", "--port", 70_000)


def test_limits_and_mistakes_are_named(server):
    playlist = server.post("playlists", ids=[1])
    for answer, words in [
        (server.get("tracks", 400, limit=501), "limit"),
        (server.get("tracks", 400, q="x" * 1001), "1000"),
        (server.get("tracks", 400, q="year:soon"), "invalid query"),
        (server.get("tracks", 400, sort="title"), "sort"),
        (server.get("tracks/999", 404), "999"),
        (server.post("suggestions", 400), "seeds"),
        (server.post("suggestions", 400, seeds=[1], method="x"), "one of blend"),
        (server.post("suggestions", 400, seeds=[1] * 2001), "2000"),
        (server.post("playlists", 413, name="x" * 10**6), "1 MB"),
        (server.edit(playlist, "remove", 404, keys=[9]), "key 9"),
        (server.edit(playlist, "rename", 400, name=" "), "needs a name"),
        (server.post("playlists/1/complete", 400, tracks=1), "that long already"),
        (server.post("playlists/1/complete", 400, tracks=5000), "at most 2,000"),
        (server.post("playlists/1/complete", 400, tracks=5, minutes=5), "either"),
    ]:
        assert words in answer["error"]
    assert server.send("POST", "/api/playlists", b"name=x").status == 415


ODD = [None, True, -1, 0, 1, 2, 0.5, 2**53, 10**30, 1e308, "", "1", "\0", "\ud800", [], [1], [[1]]]
ODD += [[2, 2, 999], {}, "added:9999", "id:" + "9" * 30, "title::(", "^", ",", "a , , b", "'", "x+"]
ODD += ["path:\0", "length:1:", "singleton:x", "added+ -", "artpath:a", "filesize:1..", "comp:7"]
FIELDS = {
    "playlists": "name ids",
    "playlists/1/edits": "ids before key keys kept name",
    "playlists/1/complete": "tracks minutes variety filter method shuffle",
    "playlists/1/save": "copy",
    "suggestions": "playlist seeds unlike heard count variety filter shuffle",
}
ACTIONS = ["add", "move", "remove", "restore", "keep", "dismiss", "rename", "x"]


def test_no_request_is_a_server_error(server):
    rng = random.Random(0)
    server.post("playlists", ids=[1, 2, 3])
    answers = []
    for _ in range(600):
        route, fields = rng.choice(list(FIELDS.items()))
        body = {rng.choice(fields.split()): rng.choice(ODD) for _ in range(rng.randint(1, 2))}
        body = {"playlists/1/edits": {"action": rng.choice(ACTIONS)}}.get(route, {}) | body
        body = {"suggestions": {"playlist": 1}}.get(route, {}) | body
        answers.append(server.send("POST", f"/api/{route}", body))
    for value in ODD:
        text = quote(str(value), errors="surrogatepass")
        paths = [f"{kind}?q={text}" for kind in ("tracks", "albums", "artists")]
        paths += [f"tracks?{name}={text}" for name in ("album", "artist", "offset")]
        paths += [f"tracks/{text}/audio", f"tracks/{text}/cover", f"playlists/{text}"]
        answers += [server.send("GET", f"/api/{path}") for path in paths]
        answers.append(server.send("POST", f"/api/files?name={text}.m3u", b"a.mp3"))
    for data in b"{", b"\xff", b'{"ids":' + b"[" * 10**5, b'{"name":"\xff"}', b"[]":
        headers = {"Content-Type": "application/json"}
        answers += [server.send("POST", f"/api/{route}", data, headers) for route in FIELDS]
    assert {200, 400, 404} <= {answer.status for answer in answers}
    assert [answer.data for answer in answers if answer.status >= 500] == []


@pytest.mark.parametrize("lock", ["IMMEDIATE", "EXCLUSIVE"])
def test_a_locked_library_gives_a_message_and_no_hang_afterwards(server, beets, lock):
    playlist = server.post("playlists", ids=[1])
    with beets.locked(lock):
        assert "locked" in server.edit(playlist, "add", 503, ids=[2])["error"]
    assert len(server.edit(playlist, "add", ids=[3])["playlist"]["entries"]) == 2


def test_an_empty_library_then_an_import_and_an_analysis(empty, analysed):
    with empty.serving() as server:
        assert server.get("status")["tracks"] == 0
        for kind in "tracks", "albums", "artists":
            assert server.get(kind, q="a") == {"total": 0, kind: []}
        assert "analysed" in server.get("map", 400)["error"]
        assert not server.get("taste")["leans"]

        empty.run("import", analysed.music / "Sine Waves")
        wait_for(lambda: server.get("status")["waiting"] == 4)
        assert "analysed" in server.post("suggestions", 400, seeds=[1])["error"]
        server.post("analysis", 202)
        wait_for(lambda: not server.get("status")["analysing"])
        assert len(server.post("suggestions", seeds=[1])["suggestions"]) == 3
        assert sorted(server.finished("map")["ids"]) == [1, 2, 3, 4]
