"""Searching and browsing the library."""

from hypothesis import given
from hypothesis import strategies as st

from beetsplug.soundalike.engine.catalogue import Column
from beetsplug.soundalike.names import plain

from support.client import found, sorted_ids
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


def test_titles_with_a_colon_are_found_as_they_are_typed(tagged, tagged_server):
    for query, expected in {
        "Maqsum 2:4": [29],
        "2:4 artist:drummer": [29],
        "Year:One": [30],
        "nonesuch:1": [],
    }.items():
        assert sorted_ids(tagged_server.get("tracks", q=query)) == expected
    assert "invalid query" in tagged_server.get("tracks", 400, q="year:never")["error"]
    assert tagged.ids("similar", "Maqsum", "2:4") == tagged.ids("similar", "id:29")
