"""Artists, songs and kinds of track, as commands and the API see them in a tagged library."""

import json

from support.audio import song
from support.client import sorted_ids, track_ids
from support.tagged import RECORDING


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


def test_a_compilation_does_not_fill_the_list(tagged_server):
    compilation = {21, 22, 23, 24, 45, 46, 47, 48}
    assert len(compilation.intersection(tagged_server.suggested(seeds=[4]))) == 3
    assert set(tagged_server.suggested(seeds=[4], filter="album:Warehouse")) == compilation


def test_versions_are_left_out_and_namesakes_are_not(tagged_server):
    assert tagged_server.suggested(seeds=[5], filter="id:5..8") == []
    assert sorted(tagged_server.suggested(seeds=[33], filter="id:33..36")) == [34, 35, 36]


def test_speech_and_whole_discs_are_offered_only_for_their_own_kind(tagged, tagged_server):
    odd = {17, 18, 19, 20}
    assert not odd & set(tagged_server.suggested(seeds=[1], count=99))
    assert odd & set(tagged_server.suggested(seeds=[17], count=99)) == {18}
    assert odd & set(tagged_server.suggested(seeds=[20], count=99)) == {19}
    assert odd <= set(tagged_server.suggested(seeds=[1], count=99, variety=0))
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


def test_labels_find_their_tracks(tagged_server):
    entries = (
        f"#EXTINF:32,{a} - {t}\nhttp://radio.invalid/{i}\n" for i, (a, t, _) in enumerate(NAMED)
    )
    playlist = tagged_server.call("POST", "files?name=a.m3u", "".join(entries).encode())
    assert track_ids(playlist) == [item_id for *_, item_id in NAMED]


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
