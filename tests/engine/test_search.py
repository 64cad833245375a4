"""Search, the map and the taste, through the API."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from beetsplug.soundalike.library.browsing.column import Column
from beetsplug.soundalike.model import layout
from beetsplug.soundalike.model.space import unit
from beetsplug.soundalike.names import plain

from support.audio import song
from support.client import found
from support.waiting import wait_for


def test_queries_match_what_beets_matches(beets):
    beets.run("modify", "-yWM", "id:1..9", "year=1999", "mood=calm", "composers=Bach")
    beets.run("modify", "-ayWMI", "Low Passes", "mood=loud")
    with beets.serving() as server:
        for query in [
            *("dawn", "machines dusk", "^night", "genres:folk ^title:noon", "fog , porch dawn"),
            *("year:1990..2000", "title::^D.*k$", "title:=Noon", "mood:calm", "mood:loud"),
            *("^mood:calm", "mood::^$", "composers:bach", "singleton:false id:3..5", "nonesuch:1"),
        ]:
            assert sorted(found(server, query)) == sorted(beets.ids("ls", *query.split())), query
        assert found(server, "folk id-") == beets.ids("ls", "folk", "id-")


def test_search_ignores_accents_and_puts_the_best_first(server, beets):
    tags = ["artist=Røyksopp feat. Björk", "title=Re: Éple", "composers=Dvořák"]
    beets.run("modify", "-yWM", "id:40", *tags)
    beets.run("modify", "-yWM", "id:2", "title=Steeple")
    assert wait_for(lambda: len(ids := found(server, "eple")) == 2 and ids) == [40, 2]
    for query in "royksopp", "artist:BJORK", "composers:dvorak", "Royksopp - Re: eple", "re:":
        assert found(server, query)[0] == 40
    assert server.get("artists", q="roy")["artists"] == [
        {"name": "Røyksopp", "tracks": 1, "cover": 40}
    ]
    assert server.get("tracks", artist="Røyksopp")["total"] == 1


@given(st.lists(st.text("abÁø ,\0", max_size=6)), st.text("aboÁ ", min_size=1, max_size=3))
def test_a_column_finds_what_a_plain_search_finds(values, pattern):
    expected = [plain(pattern) in plain(value) for value in values]
    assert (Column.of(values).closeness(pattern) > 0).tolist() == expected


def test_browsing(server):
    albums = server.get("albums", offset=1, limit=2)
    assert albums["total"] == 12
    assert [(a["artist"], a["tracks"]) for a in albums["albums"]] == [
        ("Extra Lives", 4),
        ("Fog Machines", 4),
    ]
    tracks = server.get("tracks", album=albums["albums"][0]["id"])["tracks"]
    assert [track["title"] for track in tracks] == ["Dawn", "Noon", "Dusk", "Night"]
    assert server.get("albums", artist="Fog Machines")["albums"] == albums["albums"][1:]
    assert server.get("albums", q="dawn")["total"] == 0
    assert server.get("artists", q="machines")["total"] == 2


def test_the_map_keeps_albums_together_and_takes_in_new_tracks(server, beets):
    drawn = server.finished("map")
    points = np.array([drawn["x"], drawn["y"]], float).T
    distances = np.linalg.norm(points[:, None] - points, axis=2) + np.diag([np.inf] * 48)
    albums = np.array([server.get(f"tracks/{i}")["album_id"] for i in drawn["ids"]])
    assert np.mean(albums[distances.argmin(axis=1)] == albums) > 0.5  # Chance is 0.06.
    assert all(region["label"] for region in drawn["regions"])

    new = beets.add("new.flac", song("Fog Machines"), title="New")
    beets.analyze()
    wait_for(lambda: new in server.finished("map")["ids"])


def test_tracks_beyond_the_anchors_land_in_their_own_cluster():
    rng = np.random.default_rng(0)
    clusters = rng.integers(4, size=600)
    vectors = unit(rng.normal(size=(4, 16))[clusters] + 0.3 * rng.normal(size=(600, 16)))
    anchored = layout.lay_out(vectors[:100])
    placed = layout.place(vectors[100:], vectors[:100], anchored)
    nearest = np.linalg.norm(placed[:, None] - anchored, axis=2).argmin(axis=1)
    assert (clusters[nearest] == clusters[100:]).all()


def test_taste_problems_and_evaluation(server, beets):
    (beets.home / "lists/a.m3u").write_text("Sine Waves/01 Dawn.flac\nSlow Tides/01 Dawn.flac\nx\n")
    beets.add("silent.flac", np.zeros(200_000), title="Silent")
    beets.analyze()
    taste = server.get("taste")
    assert taste["sources"] == [
        {"name": "a.m3u", "kind": "file", "tracks": 2, "notes": ["1 of 3 entries not matched"]}
    ]
    assert np.isclose(sum(aspect["share"] for aspect in taste["aspects"]), 1)
    assert len(taste["signals"]) == 8
    assert [problem["problem"] for problem in server.get("problems")["problems"]] == ["silent"]

    assert server.get("evaluation")["state"] == "idle"
    server.post("evaluation", 202)
    assert server.finished("evaluation")["albums"]["methods"]["sound"]["top_1"]["mean"] > 50
