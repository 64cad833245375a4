"""Artists, songs and kinds of track, as commands and the API see them in a tagged library."""

import json
import os

import pytest
from beets.library import Library
from helpers import song

RECORDING = "7c0d5e1a-0000-4000-8000-00000000000a"
VA = {"album": "Warehouse", "albumartist": "Various Artists"}
HOSTS = ["Ada Pike", "Bo Lark", "Cal Wren", "Di Swift"]
# New tags for the demo's tracks, by id. 1-4, 21-24 and 45-48 sound alike.
TAGS = {
    1: {"artist": "Opal", "title": "Tin Bell", "album": "Bells", "albumartist": "Opal"},
    2: {
        "artist": "Mo Finch & Opal",
        "artists": ["Mo Finch", "Opal"],
        "title": "Two Up",
        "album": "Bells",
        "albumartist": "Opal",
    },
    3: {"artist": "Mo Finch", "title": "Guest Spot", "album": "Bells", "albumartist": "Opal"},
    4: {"artist": "Opal, Jet & Amber", "title": "Gems"},
    5: {"artist": "Rue Hale", "title": "Salt Air"},
    6: {"artist": "Rue Hale", "title": "Salt Air (En Directo)"},
    7: {"artist": "Rue Hale", "title": "Salt Air\uff08カラオケ\uff09"},
    8: {"artist": "Rue Hale", "title": "Salt Air -Sped Up-"},
    **{
        9 + i: {"artist": f"{host} {join} Uma Frost", "artists": [host, "Uma Frost"]}
        for i, (host, join) in enumerate(zip(HOSTS, ["&", "x", "meets", "+"], strict=True))
    },
    **{13 + i: {"artist": f"Lee Marsh, {guest}"} for i, guest in enumerate(["V", "W", "Y", "Z"])},
    17: {"artist": "Reader One", "genres": ["Fantasy", "Hörbuch"]},
    18: {"artist": "Reader Two", "albumtypes": ["album", "spokenword"]},
    19: {"artist": "Long Player", "length": 3600},
    20: {"artist": "Long Player", "title": "Set Two", "length": 1500},
    **{21 + i: {"artist": f"DJ {i}", **VA} for i in range(4)},
    **{45 + i: {"artist": f"MC {i}", **VA} for i in range(4)},
    25: {"artist": "星川ゆめ", "artist_sort": "Hoshikawa, Yume", "title": "月"},
    26: {"artist": "Kit Moss", "title": "Mill Race", "mb_trackid": RECORDING, "album": "First"},
    27: {"artist": "Kit Moss", "title": "Mill Race", "mb_trackid": RECORDING, "album": "Best"},
    28: {"artist": "Stone Crop", "artist_credit": "S. C. Unit", "title": "B.Q.E. 9"},
    29: {"artist": "Drummer", "title": "Maqsum 2:4", "album": "3:33"},
    30: {"artist": "Drummer", "title": "Year:One"},
    **{
        33 + i: {"artist": "Choir", "title": title, "album": f"Mass {i}"}
        for i, title in enumerate(["Sanctus", "Sanctus", "Rag in F", "Rag in F#"])
    },
}


@pytest.fixture(scope="module")
def tagged(analysed, tmp_path_factory):
    beets = analysed.copy_to(tmp_path_factory.mktemp("tagged"))
    library = Library(beets.home / "library.db", os.fspath(beets.music))
    for item_id, tags in TAGS.items():
        item = library.get_item(item_id)
        item.update({"album": f"Single {item_id}", "albumartist": "", **tags})
        item.store()
    library._close()
    return beets


@pytest.fixture(scope="module")
def api(tagged):
    with tagged.serving() as server:
        yield server


def ids(answer):
    return sorted(track["id"] for track in answer["tracks"])


def test_an_artist_has_the_tracks_that_credit_them_and_no_others(api):
    for name, expected in {
        "Opal": [1, 2],
        "Mo Finch": [2, 3],
        "Uma Frost": [9, 10, 11, 12],
        "Lee Marsh": [13, 14, 15, 16],
        "Opal, Jet & Amber": [4],
        "Mo Finch & Opal": [2],
    }.items():
        assert ids(api.get("tracks", artist=name)) == expected
        listed = api.get("artists", artist=name)["artists"]
        assert [(one["name"], one["tracks"]) for one in listed] == [(name, len(expected))]
    assert [one["name"] for one in api.get("artists", q="opal")["artists"]] == [
        "Opal",
        "Opal, Jet & Amber",
    ]
    assert api.get("artists", artist="Jet")["total"] == 0
    assert api.get("albums", artist="Uma Frost")["total"] == 1


def test_similar_artists_are_single_artists(tagged, api):
    names = tagged.run("similar", "--artists", "id:1..2", "-n", 99).stdout.splitlines()
    assert {"Mo Finch", "Uma Frost", "Lee Marsh", "Opal, Jet & Amber"} <= set(names)
    assert not {"Opal", "Mo Finch & Opal", "Reader One"} & set(names)
    similar = api.get("artists/similar", artist="Opal", count=99, limit=99)["artists"]
    assert [one["name"] for one in similar] == names


def test_collaborations_count_toward_each_artist(tagged):
    found = tagged.ids("similar", "id:1", "--from", "id:9..16", "--per-artist", 1)
    assert sorted(item_id > 12 for item_id in found) == [False, True]


def test_a_compilation_does_not_fill_the_list(api):
    compilation = {21, 22, 23, 24, 45, 46, 47, 48}
    assert len(compilation.intersection(api.suggested(seeds=[4]))) == 3
    assert set(api.suggested(seeds=[4], filter="album:Warehouse")) == compilation


def test_versions_are_left_out_and_namesakes_are_not(api):
    assert api.suggested(seeds=[5], filter="id:5..8") == []
    assert sorted(api.suggested(seeds=[33], filter="id:33..36")) == [34, 35, 36]


def test_speech_and_whole_discs_are_offered_only_for_their_own_kind(tagged, api):
    odd = {17, 18, 19, 20}
    assert not odd & set(api.suggested(seeds=[1], count=99))
    assert odd & set(api.suggested(seeds=[17], count=99)) == {18}
    assert odd & set(api.suggested(seeds=[20], count=99)) == {19}
    assert odd <= set(api.suggested(seeds=[1], count=99, variety=0))
    journey = ["journey", "--start", "id:1", "--end", "id:5", "--from", "id:17..21"]
    assert "too few tracks" in tagged.error(*journey, "-n", 4)


def test_mixes_hold_no_speech(tagged, tmp_path):
    beets = tagged.copy_to(tmp_path)
    beets.configure(playlists="lists", exclude=["id:1..8", "id:25..48"])
    beets.run("soundalike", "mixes", "-n", 3, "--seed", 1)
    text = "".join(path.read_text("utf-8") for path in tmp_path.glob("lists/*/*.m3u*"))
    assert "#EXTINF" in text
    assert "Reader" not in text
    assert "Long Player" not in text


def test_a_dismissed_song_does_not_return_as_its_copy(beets):
    music = song("Extra Lives", seed=1)
    first, copy = (beets.add(name, music) for name in ("a.flac", "b.mp3"))
    beets.analyze()
    found = beets.ids("similar", "id:5", "--unlike", f"id:{first}", "--variety", 0, "-n", 99)
    assert (len(found), copy in found) == (47, False)


def test_titles_with_a_colon_are_found_as_they_are_typed(tagged, api):
    for query, expected in {
        "Maqsum 2:4": [29],
        "2:4 artist:drummer": [29],
        "Year:One": [30],
        "nonesuch:1": [],
    }.items():
        assert ids(api.get("tracks", q=query)) == expected
    assert "invalid query" in api.get("tracks", 400, q="year:never")["error"]
    assert tagged.ids("similar", "Maqsum", "2:4") == tagged.ids("similar", "id:29")


NAMED = [
    ("Opal", "Two Up", 2),
    ("Opal / Mo Finch", "Two Up (feat. Mo Finch)", 2),
    ("Yume Hoshikawa", "月", 25),
    ("Kit Moss", "Mill Race - 2004 Remaster", 26),
    ("SC Unit", "BQE9", 28),
    ("Stonecrop", "BQE 9", 28),
    ("Opal", "Gems", None),
    ("Opal, Jet & Amber", "Tin Bell", None),
]


def test_labels_find_their_tracks(api):
    entries = (
        f"#EXTINF:32,{a} - {t}\nhttp://radio.invalid/{i}\n" for i, (a, t, _) in enumerate(NAMED)
    )
    playlist = api.call("POST", "files?name=a.m3u", "".join(entries).encode())
    found = [entry["track"] and entry["track"]["id"] for entry in playlist["entries"]]
    assert found == [item_id for *_, item_id in NAMED]


def test_listens_find_the_same_tracks_and_those_with_an_id(tagged, tmp_path):
    tracks = [{"artist_name": artist, "track_name": title} for artist, title, _ in NAMED]
    by_id = {"artist_name": "?", "track_name": "?", "mbid_mapping": {"recording_mbid": RECORDING}}
    records = [
        {"listened_at": 1_600_000_000 + 100 * i, "track_metadata": track}
        for i, track in enumerate([*tracks, by_id])
    ]
    beets = tagged.copy_to(tmp_path)
    (tmp_path / "listens.json").write_text(json.dumps(records))
    beets.configure(history="listens.json")
    expected = "2 of 9 listens not matched\n    Opal, Jet & Amber - Tin Bell\n    Opal - Gems\n"
    assert expected in beets.run("soundalike", "learn").stdout


def test_another_albums_playlist_matches_nothing_by_its_file_names(beets):
    (beets.music / "Elk/Tracks").mkdir(parents=True)
    for number, name in enumerate(["01 Intro", "02 Thaw"]):
        beets.add(f"Elk/Tracks/{name}.flac", song("Slow Tides", number, seconds=4), artist="Elk")
    lines = ["01 Intro.flac", "02 Rain.flac", "/old/Moose/Tracks/02 Thaw.flac"]
    (beets.home / "a.m3u").write_text("\n".join(lines))
    assert "no entry" in beets.error("completeset", "--playlist", "a.m3u")
