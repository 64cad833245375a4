"""What the server does with requests that make no sense."""

import random
from urllib.parse import quote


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
