"""Which track an entry or a listen stands for."""

import json
import unicodedata
from pathlib import Path

import pytest

from beetsplug.soundalike.playlists import Entry

from support.audio import song
from support.client import track_ids
from support.linux import linux_only
from support.memory import item, matcher_of
from support.tagged import RECORDING
from support.waiting import wait_for

LIBRARY = [
    item("/music/Björk/Homogenic/02 Jóga.flac", "Björk", "Jóga", 305),  # 1
    item("/music/A/Hits/01 Intro.mp3", "A", "Intro", 40),  # 2
    item("/music/B/Best/01 Intro.mp3", "B", "Intro", 40),  # 3
    item("/music/A/Hits/1+1 = 100% #1 %20.mp3", "A", "Sum", 100),  # 4
    item("/music/C/Both/Song.mp3", "C", "Song", 100),  # 5
    item("/music/C/Both/Song.flac", "C", "Song", 100),  # 6
    item("/elsewhere/rips/D/Tune.ogg", "D", "Tune", 100),  # 7
    item("/music/E/Gold/CD1/01 Prologue.mp3", "E", "Prologue", 50),  # 8
    item("/music/E/Gold/CD1/02 Ferry.mp3", "E", "Ferry", 200, mb_trackid="first"),  # 9
    item("/music/E/Again/07 Ferry.mp3", "E", "Ferry", 201, mb_trackid="second"),  # 10
    item("/music/E/Gold/CD1/03 Quay.mp3", "E", "Quay", 200),  # 11
    item("/music/F/Dunes/Dunes.flac", "F", "Dunes", 2500),  # 12
    item("/music/F/Rip/track0001.flac", "F", "Sand", 100),  # 13
    item("/elsewhere/Al Day/Sides/Reel.ogg", "Al Day & His Band", "Reel", 100),  # 14
    item("/music/_/_/Hum.ogg", "Unknown Artist", "Hum", 100),  # 15
]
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


@pytest.fixture
def match():
    """The ids in `LIBRARY` of the entries of a list that lies in a folder."""
    with matcher_of(LIBRARY) as matcher:
        yield lambda entries, folder=None: [
            track and track.id for track in matcher.match(folder and Path(folder, "a.m3u"), entries)
        ]


@linux_only
@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        (Entry("/music/Björk/Homogenic/02 Jóga.flac"), 1),
        (Entry("../Björk/Homogenic/02 Jóga.flac"), 1),
        (Entry("Björk\\Homogenic\\02 Jóga.flac"), 1),
        (Entry("file:///music/Bj%C3%B6rk/Homogenic/02%20J%C3%B3ga.flac"), 1),
        (Entry("file:///E:/Music/Bj%C3%B6rk/Homogenic/02%20J%C3%B3ga.flac"), 1),
        (Entry(unicodedata.normalize("NFD", "E:\\Music\\BJÖRK\\homogenic\\02 jóga.MP3")), 1),
        (Entry("old/place.mp3", "bjork - JOGA"), 1),
        (Entry("/srv/A/Hits/1+1 = 100% #1 %20.mp3"), 4),
        (Entry("/srv/A/Hits/01 Intro.mp3"), 2),
        (Entry("/srv/C/Both/Song.flac"), 6),
        (Entry("F:/D/Tune.ogg"), 7),
        (Entry("01 Intro.mp3", "B - Intro", 40), 3),
        (Entry("old/place.mp3", "Jóga - Björk", 300), 1),
        (Entry("smb://nas/share/Bj%C3%B6rk/Homogenic/02%20J%C3%B3ga.flac"), 1),
        (Entry("Live/05 Jóga.mp3", "Björk - Jóga", 400), None),
        (Entry("spotify:track:123", "Björk - Jóga"), 1),
        (Entry("01 Intro.mp3"), None),
        (Entry("/srv/Z/Homogenic/02 Jóga.mp3", "Z - Jóga", 200), None),
        (Entry("02 Jóga.mp3", "Z - Jóga"), None),
        (Entry("02 Jóga.mp3"), 1),
        (Entry("/srv/Z/Hits/01 Intro.mp3"), None),
        (Entry("/srv/Z/Other/02 Jóga.flac"), None),
        (Entry("/srv/C/Both/Song.ogg", "C - Song", 100), 5),
        (Entry("gone.mp3", "A - Intro", 300), None),
        (Entry("https://example.org/A/Hits/01 Intro.mp3", "A - Intro"), 2),
        (Entry("https://example.org/A/Hits/01 Intro.mp3"), None),
        (Entry("A/Hits/album.cue/track0003"), None),
        (Entry("F/Dunes/Dunes.cue/track0001", "F - Dunes"), None),
        (Entry("F/Dunes/Dunes.cue/track0001", "F - Dunes", 200), None),
        (Entry("F/Dunes/Dunes.cue/track0001", "F - Sand", 100), 13),
        (Entry("F/Dunes/Dunes.cue"), None),
        (Entry("01 Prologue.mp3"), None),
        (Entry("/srv/Z/Sides/Reel.ogg"), None),
        (Entry("gone.mp3", "Ed Roy & His Band - Reel"), None),
        (Entry("gone.mp3", "Al Day - Reel"), 14),
        (Entry("01 Prologue.mp3", "Z - Prologue", 50), None),
        (Entry("/srv/Z/Homogenic/02 Jóga.mp3"), None),
        (Entry("/srv/Z/Gold/CD1/03 Quay.mp3"), None),
        (Entry("/srv/The E/Gold/CD1/01 Prologue.mp3"), 8),
        (Entry("/sdcard/Music/Homogenic/02 Jóga.mp3"), 1),
        (Entry("/srv/Z/Homogenic/02 Jóga.mp3", "Z - Jóga", 305), 1),
        (Entry("gone.mp3", "E - Ferry", 200), None),
        (Entry("gone.mp3", "E feat. G \u2013 Quay (2009 Remaster)", 200), 11),
        (Entry("gone.mp3", "E: Quay"), 11),
        (Entry("gone.mp3", "E - Quay (Album Version)", 200), 11),
        (Entry("gone.mp3", "E - Quay (Spanish Version)", 200), None),
        (Entry("gone.mp3", "Unknown Artist - Hum", 100), 15),
        (Entry("/Volumes/USB/Homogenic/02 Jóga.mp3"), 1),
        (Entry("/srv/Day, Al/Sides/Reel.ogg"), 14),
        (Entry("03 Quay.mp3", "03 - Quay", 200), 11),
        (Entry("gone.mp3", "E - Quay (Instrumental)", 200), None),
    ],
)
def test_an_entry_matches_only_where_one_track_fits(match, entry, expected):
    assert match([entry], "/music/lists") == [expected]


@linux_only
@pytest.mark.parametrize(
    ("folder", "names", "expected"),
    [
        ("/lists", ["01 Prologue", "02 Ferry", "03 Quay", "04 Lost"], [8, 9, 11, None]),
        ("/lists", ["01 Prologue", "02 Jóga"], [None, 1]),
        ("/lists", ["01 Prologue", "02 Other", "03 Quay", "04 Lost"], [None] * 4),
        ("/music/A/Hits", ["01 Intro", "03 Quay"], [2, None]),
    ],
)
def test_bare_names_match_only_where_the_rest_of_the_list_agrees(match, folder, names, expected):
    entries = [Entry(f"{name}.mp3") for name in names]
    assert match(entries, folder) == expected


def test_a_folder_with_several_of_our_albums_is_no_other_artist(match):
    entries = [Entry(f"/srv/Holiday/{name}") for name in ("Homogenic/02 Jóga.mp3", "D/Tune.ogg")]
    entries += [Entry("/srv/Holiday/Sides/Reel.ogg"), Entry("/srv/Z/Gold/CD1/03 Quay.mp3")]
    assert match(entries) == [1, 7, 14, None]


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
    expected = "2 of 9 entries not matched\n    Opal, Jet & Amber - Tin Bell\n    Opal - Gems\n"
    assert expected in beets.run("soundalike", "learn").stdout


def test_another_albums_playlist_matches_nothing_by_its_file_names(beets):
    (beets.music / "Elk/Tracks").mkdir(parents=True)
    for number, name in enumerate(["01 Intro", "02 Thaw"]):
        beets.add(f"Elk/Tracks/{name}.flac", song("Slow Tides", number, seconds=4), artist="Elk")
    lines = ["01 Intro.flac", "02 Rain.flac", "/old/Moose/Tracks/02 Thaw.flac"]
    (beets.home / "a.m3u").write_text("\n".join(lines))
    assert "no entry" in beets.error("completeset", "--playlist", "a.m3u")


def test_files_are_matched_by_the_paths_that_tracks_have_now(server, beets):
    def imported():
        (path,) = beets.run("ls", "-p", "id:1").stdout.splitlines()
        return server.call("POST", "files?name=a.m3u", path.encode())["entries"][0]["track"]

    assert imported()
    beets.run("move")
    wait_for(imported)
