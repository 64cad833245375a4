"""Similar songs for Subsonic apps and for Navidrome's plugin."""

import json
import re
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlencode, urlsplit
from xml.etree import ElementTree

import jsonschema
import libsonic
import pytest
from referencing import Registry, Resource
from referencing.jsonschema import DRAFT202012

from support.nginx import proxying
from support.subsonic import User, songs_in

GUIDE = Path(__file__).parents[2] / "docs/guides/subsonic.md"
SEED, FAR = "Fog Machines/Dawn", "Strobe Lights/Night"
AMBIENT = {"Slow Tides", "Sine Waves"}
TOKEN = "a-token-that-is-long-enough"


@pytest.fixture
def serving(beets, user, between):
    """Nothing has been synced, and the page has a password that no app knows."""
    beets.configure(subsonic=user.at(between.url).settings(token=TOKEN), password="for the page")
    with beets.serving() as server:
        yield server


@pytest.fixture
def app(serving, user):
    return user.at(serving.url)


def artists(entries):
    return {entry["artist"] for entry in entries}


def test_another_projects_client_gets_songs_through_nginx_and_streams_them(
    beets, admin, songs, analysed, tmp_path, monkeypatch
):
    user = admin.another("plain")
    beets.configure(subsonic=admin.settings())
    monkeypatch.setenv("no_proxy", "*")
    rules = re.search(r"```nginx\n(.*?)```", GUIDE.read_text(), re.DOTALL)[1]
    with ExitStack() as stack:
        ours = stack.enter_context(beets.serving()).url.rstrip("/")
        rules = rules.replace("http://127.0.0.1:8338", ours)
        port, _ = stack.enter_context(proxying(tmp_path, user.url, rules))
        client = libsonic.Connection(
            "http://127.0.0.1", user.name, user.password, port, legacyAuth=True
        )
        found = client.getSimilarSongs(songs[SEED]["id"], 6)["similarSongs"]["song"]
        assert (len(found), artists(found)) == (6, AMBIENT)
        for entry in found:
            assert entry == songs[f"{entry['artist']}/{entry['title']}"]
            with client.stream(entry["id"]) as stream:
                assert stream.read() == (analysed.music / entry["path"]).read_bytes()
        by_artist = client.getSimilarSongs2(songs[SEED]["artistId"], 4)["similarSongs2"]["song"]
        assert artists(by_artist) == AMBIENT
        listed = user.at(f"http://127.0.0.1:{port}").call("getOpenSubsonicExtensions")
        assert listed["openSubsonicExtensions"] == [{"name": "sonicSimilarity", "versions": [1]}]


def test_the_answers_fit_the_published_schema(app, songs, public_files):
    def retrieve(uri):
        contents = json.loads(Path(urlsplit(uri).path).read_text())
        return Resource.from_contents(contents, DRAFT202012)

    seed = songs[SEED]["id"]
    for method, parameters in {
        "getSimilarSongs": {"id": seed},
        "getSimilarSongs2": {"id": seed},
        "getSonicSimilarTracks": {"id": seed},
        "findSonicPath": {"startSongId": seed, "endSongId": songs[FAR]["id"]},
        "getOpenSubsonicExtensions": {},
    }.items():
        name = f"{method[0].upper()}{method[1:]}Response.json"
        schema = (public_files / "opensubsonic/openapi/endpoints" / method / name).resolve()
        validator = jsonschema.Draft202012Validator(
            {"$ref": schema.as_uri()}, registry=Registry(retrieve=retrieve)
        )
        validator.validate({"subsonic-response": app.call(method, **parameters)})
        validator.validate({"subsonic-response": app.answer(method, p="wrong")})
        assert not validator.is_valid(
            {"subsonic-response": app.call("getSimilarSongs", id=seed) | {"status": "x"}}
        )


def test_matches_and_paths(app, songs):
    seed, far = songs[SEED], songs[FAR]
    matches = app.call("getSonicSimilarTracks.view", id=seed["id"], count=7)["sonicMatch"]
    scores = [one["similarity"] for one in matches]
    assert scores == sorted(scores, reverse=True)
    assert (len(scores), scores[0] < 1, scores[-1] > 0) == (7, True, True)
    assert app.call("getSonicSimilarTracks", id=seed["id"], count=0)["sonicMatch"] == []
    on_album = app.call("getSimilarSongs", id=seed["albumId"], count=4)["similarSongs"]["song"]
    assert artists(on_album) == AMBIENT

    def path(end, count):
        ends = {"startSongId": seed["id"], "endSongId": end["id"]}
        return app.call("findSonicPath", **ends, count=count)["sonicMatch"]

    steps = path(far, 6)
    assert (len(steps), steps[0]["entry"], steps[-1]["entry"]) == (6, seed, far)
    assert steps[0]["similarity"] == 1 > steps[1]["similarity"] > steps[-1]["similarity"]
    assert 2 < len(path(far, 9999)) <= 48
    assert (len(path(far, 2)), len(path(seed, 5))) == (2, 1)


def test_xml_is_the_default_and_holds_any_text(serving, user, between, songs):
    def enrich(method, form, answer):
        for song in songs_in(answer):
            song |= {"comment": '<&"\x01é', "genres": [{"name": "A"}], "moods": ["calm", "warm"]}

    between.change = enrich
    form = urlencode({"u": user.name, "p": user.password, "id": songs[SEED]["id"], "count": 1})
    headers = {"Content-Type": "application/x-www-form-urlencoded", "Origin": "https://app.example"}
    response = serving.send("POST", "/rest/getSonicSimilarTracks", form.encode(), headers)
    assert response.headers["Access-Control-Allow-Origin"] == "*"
    root, names = ElementTree.fromstring(response.data), {"": "http://subsonic.org/restapi"}
    (entry,) = root.findall("sonicMatch/entry", names)
    assert (root.get("status"), entry.get("isDir"), entry.get("comment")) == ("ok", "false", '<&"é')
    assert [one.get("name") or one.text for one in entry] == ["A", "calm", "warm"]


def test_callers_are_checked_and_see_only_their_own_songs(app, admin, between, songs):
    seed, guest = songs[SEED]["id"], admin.another().at(app.url)

    def hide(method, form, answer):
        hidden = answer.get("song", {}).get("artist") in {"Slow Tides", "Porch Lights"}
        if hidden and form["u"] == guest.name:
            answer |= {"status": "failed", "error": {"code": 70}, "song": None}

    between.change = hide
    stranger = User(app.url, app.name, "wrong").answer("getSimilarSongs", id=seed)
    assert (stranger["error"]["code"], between.calls) == (40, ["ping"])
    assert artists(app.call("getSimilarSongs", id=seed, count=4)["similarSongs"]["song"]) == AMBIENT
    theirs = guest.call("getSimilarSongs", id=seed, count=4)["similarSongs"]["song"]
    assert (len(theirs), artists(theirs)) == (4, {"Sine Waves"})
    steps = guest.call("findSonicPath", startSongId=seed, endSongId=songs[FAR]["id"], count=8)
    assert not artists(one["entry"] for one in steps["sonicMatch"]) & {"Slow Tides", "Porch Lights"}
    hidden, unknown = (
        guest.answer("getSimilarSongs", id=i) for i in (songs["Slow Tides/Dawn"]["id"], "none")
    )
    assert hidden == unknown
    assert (unknown["error"]["code"], app.answer("getSimilarSongs")["error"]["code"]) == (70, 10)


def test_a_server_that_is_away_is_an_error_of_the_protocol(app, between, songs):
    between.change = lambda *_: (503, {}, b"")
    error = app.answer("getSimilarSongs", id=songs[SEED]["id"])["error"]
    assert error == {"code": 0, "message": "the music server cannot answer: see the log of `serve`"}


def test_the_servers_own_extensions_are_kept(app, between):
    theirs = {"name": "formPost", "versions": [1]}
    between.change = lambda method, form, answer: answer.update(
        status="ok", openSubsonicExtensions=[theirs]
    )
    assert app.call("getOpenSubsonicExtensions")["openSubsonicExtensions"][:-1] == [theirs]


def test_navidromes_plugin_is_answered_under_its_token(serving, songs):
    def get(route, token=TOKEN, **parameters):
        address = f"/audiomuse/api/{route}?{urlencode(parameters)}"
        response = serving.send("GET", address, headers={"Authorization": f"Bearer {token}"})
        return json.loads(response.data) if response.status == 200 else response.status

    seed, far = songs[SEED], songs[FAR]
    assert get("similar_tracks", "wrong", item_id=seed["id"]) == 401
    found = get("similar_tracks", item_id=seed["id"], n=4, eliminate_duplicates="true")
    assert {one["author"] for one in found} == AMBIENT
    for one in found:
        song = songs[f"{one['author']}/{one['title']}"]
        assert (one["item_id"], one["album"], one["distance"] < 0.5) == (
            song["id"],
            song["album"],
            True,
        )
    path = get("find_path", start_song_id=seed["id"], end_song_id=far["id"], max_steps=5)["path"]
    assert (len(path), path[0]["item_id"], path[-1]["item_id"]) == (5, seed["id"], far["id"])
    for name in seed["artistId"], seed["artist"]:
        others = get("similar_artists", artist=name, n=2, include_component_matches="true")
        assert artists(others) == AMBIENT
        assert all(one["artist_id"] == songs[f"{one['artist']}/Dawn"]["artistId"] for one in others)
        for song in others[0]["component_matches"][0]["artist2_representative_songs"]:
            assert song["item_id"] == songs[f"{others[0]['artist']}/{song['title']}"]["id"]
    assert get("similar_tracks", item_id="none") == 404


def test_nothing_answers_until_it_is_configured(server):
    for address in "/rest/getSimilarSongs?id=1", "/audiomuse/api/similar_tracks?item_id=1":
        assert server.send("GET", address).status == 404


def test_a_caller_is_the_listener_of_that_name(beets, user, admin, songs):
    ann = admin.another()
    theirs = {"subsonic": {"user": ann.name, "password": ann.password}}
    beets.configure(subsonic=user.settings(), listeners={"Ann": theirs})
    porch = [songs[key]["id"] for key in (SEED, "Porch Lights/Dawn", "Porch Lights/Noon")]
    ann.call("createPlaylist", name="Porch", songId=porch)
    said = beets.run("soundalike", "sync").stdout
    assert re.search(r"Read 0 playlists.*For Ann:.*Read 1 playlist", said, re.DOTALL)
    assert len(ann.playlists()) > 1
    assert "hunter2" not in beets.run("config").stdout
    with beets.serving() as server:
        hers, others = (
            artists(
                one.at(server.url).call("getSimilarSongs", id=porch[0], count=5)["similarSongs"][
                    "song"
                ]
            )
            for one in (ann, admin)
        )
    assert ("Porch Lights" in hers, others) == (True, AMBIENT)
