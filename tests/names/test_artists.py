"""Which artists a credit names, and what follows for a tagged library."""

import pytest

from beetsplug.soundalike.names import name_key
from beetsplug.soundalike.names.artists import Roster

from support.client import sorted_ids

LIBRARY = ["Ash", "Oak", "Mona Lind", "Ash, Elm & Yew", "Ash, Elm and Yew", "Ivo Katz & Pia Holm"]


def test_an_artist_has_the_tracks_that_credit_them_and_no_others(tagged_server):
    for name, expected in {
        "Opal": [1, 2],
        "Mo Finch": [2, 3],
        "Uma Frost": [9, 10, 11, 12],
        "Lee Marsh": [13, 14, 15, 16],
        "Opal, Jet & Amber": [4],
        "Mo Finch & Opal": [2],
    }.items():
        assert sorted_ids(tagged_server.get("tracks", artist=name)) == expected
        listed = tagged_server.get("artists", artist=name)["artists"]
        assert [(one["name"], one["tracks"]) for one in listed] == [(name, len(expected))]
    assert [one["name"] for one in tagged_server.get("artists", q="opal")["artists"]] == [
        "Opal",
        "Opal, Jet & Amber",
    ]
    assert tagged_server.get("artists", artist="Jet")["total"] == 0
    assert tagged_server.get("albums", artist="Uma Frost")["total"] == 1


def test_similar_artists_are_single_artists(tagged, tagged_server):
    names = tagged.run("similar", "--artists", "id:1..2", "-n", 99).stdout.splitlines()
    assert {"Mo Finch", "Uma Frost", "Lee Marsh", "Opal, Jet & Amber"} <= set(names)
    assert not {"Opal", "Mo Finch & Opal", "Reader One"} & set(names)
    similar = tagged_server.get("artists/similar", artist="Opal", count=99, limit=99)["artists"]
    assert [one["name"] for one in similar] == names


def test_collaborations_count_toward_each_artist(tagged):
    found = tagged.ids("similar", "id:1", "--from", "id:9..16", "--per-artist", 1)
    assert sorted(item_id > 12 for item_id in found) == [False, True]


def test_guests_and_spelling_do_not_make_another_artist():
    assert name_key("The Sine Waves feat. Fog") == name_key("sine waves")


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        (["Ash, Elm & Yew"], "Ash, Elm & Yew"),
        (["Ash, Elm & Yew (feat. Oak)"], "Ash, Elm & Yew|Oak"),
        (["Ash, Elm & Yew & Zed", (), "Ash, Elm & Yew"], "Ash, Elm & Yew|Zed"),
        (["Ash & Oak"], "Ash|Oak"),
        (["Ash & Oak", (), "Ash & Oak"], "Ash & Oak"),
        (["Ash & Oak", ("Ash & Oak",)], "Ash & Oak"),
        (["Zed & Mona Lind"], "Zed|Mona Lind"),
        (["Ivo Katz, Zed"], "Ivo Katz|Zed"),
        (["Mona Lind & the Larks"], "Mona Lind & the Larks"),
        (["Mona Lind and Her Band", (), "Mona Lind"], "Mona Lind"),
        (["Grey Coast, Old Town"], "Grey Coast, Old Town"),
        (["Zed + Zoe", (), "Zoe"], "Zed|Zoe"),
        (["Zedd & Zoe", (), "Zed"], "Zedd & Zoe"),
        (["Zed x Zoe; Zia vs. Zak"], "Zed|Zoe|Zia|Zak"),
        (["Agent X Trio"], "Agent X Trio"),
        (["Zed meets Zoe", ("Zed", "Zoe")], "Zed|Zoe"),
        (["Renamed", ("Zed", "Zoe")], "Renamed"),
        ([""], ""),
    ],
)
def test_the_artists_of_a_credit(tags, expected):
    assert "|".join(Roster(lambda: [*LIBRARY, tags[0]]).artists(*tags)) == expected
