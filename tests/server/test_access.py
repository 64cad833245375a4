"""Who may use the server."""

from urllib.parse import urlsplit

from support.client import basic
from support.waiting import wait_for


def test_foreign_hosts_and_sites_are_refused(server):
    own = urlsplit(server.url).netloc
    for host in "example.org", "localhost.example.org", "127.0.0.1.example.org", "":
        assert server.send("GET", "/api/status", headers={"Host": host}).status == 403
    assert server.send("GET", "/api/status", headers={"Host": "["}).status == 400  # By waitress.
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
