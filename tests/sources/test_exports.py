"""What Spotify, Exportify, iTunes and Last.fm export, and what is learned from it."""

import json
import tracemalloc
import zipfile
from datetime import datetime

import pytest

from beetsplug.soundalike.errors import SoundalikeError
from beetsplug.soundalike.playlists.text import PIECE_CHARACTERS
from beetsplug.soundalike.sources.exports import collecting
from beetsplug.soundalike.sources.exports.collecting import read_history
from beetsplug.soundalike.sources.exports.matching import reading_of
from beetsplug.soundalike.store.plays import Plays

from support.demo import SEED
from support.exports import (
    START,
    as_text,
    exportify,
    extended,
    itunes,
    scrobble,
    short,
    spotify_playlists,
    write,
    write_zip,
)
from support.memory import item, matcher_of

SONGS = [("Björk", "Jóga"), ("A, B", "Two")]
HEARD = [(START + 300 * i, *song) for i, song in enumerate(SONGS)]
SCROBBLES = [scrobble(*one) for one in HEARD[::-1]]
NOW_PLAYING = {**scrobble(0, "Now", "Playing"), "date": None, "@attr": {"nowplaying": "true"}}
SAMPLES = {
    "extended": [extended(*one) for one in HEARD],
    "short": [short(*one) for one in HEARD],
    "playlists": spotify_playlists(SONGS),
    "exportify": exportify(*SONGS),
    "itunes": itunes([{"Artist": a, "Name": t} for a, t in SONGS], [([1, 2], {})]),
    "lastfm": [{"track": SCROBBLES}],
}


def labels(export):
    listens = [f"{one.artist} - {one.title}" for one in export.listens]
    return listens + [one.label for playlist in export.playlists for one in playlist.members]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("kind", SAMPLES)
def test_each_kind_is_told_by_its_content_however_it_is_saved(tmp_path, kind, encoding):
    text = "\r\n".join(as_text(SAMPLES[kind]).splitlines())
    export = read_history(write(tmp_path / "a.txt", text, encoding))
    assert (labels(export), export.faults) == (["Björk - Jóga", "A, B - Two"], [])


@pytest.mark.parametrize(
    "content",
    [
        {"recenttracks": {"track": [NOW_PLAYING, *SCROBBLES], "@attr": {"page": "1"}}},
        [{"recenttracks": {"track": one}} for one in SCROBBLES],
        [{"track": SCROBBLES[:1]}, {"track": SCROBBLES}],
        [[one] for one in SCROBBLES],
        [{**one, "artist": {"name": one["artist"]["#text"]}} for one in SCROBBLES],
        "\n".join(json.dumps({"recenttracks": {"track": [one]}}) for one in SCROBBLES),
    ],
    ids=["answer", "answers", "overlapping pages", "arrays", "extended", "lines"],
)
def test_lastfm_pages(tmp_path, content):
    export = read_history(write(tmp_path / "a.json", content))
    assert ([one[:3] for one in export.listens], export.faults) == (HEARD, [])


def test_a_long_file_is_recognised_wherever_its_opening_ends(tmp_path):
    start, end = json.dumps([extended(START, "A", "B")])[:-2], ', "a": [null, -1.5, "\\u00e9"]}]'
    for within in range(len(end)):
        path = write(tmp_path / "a", start.ljust(PIECE_CHARACTERS - within) + end)
        assert labels(read_history(path)) == ["A - B"]


def test_spotify_tells_plays_from_skips_and_leaves_out_podcasts(tmp_path):
    records = [
        extended(START, "A", "Played"),
        extended(START + 300, "A", "Brief", 10),
        extended(START + 600, "A", "Left early", 50, skipped=True),
        extended(START + 900, "A", "Left late", 190, skipped=True),
        extended(START + 1200, "A", "Interlude", 10, reason_end="trackdone"),
        extended(START + 1500, None, None, episode_name="Talk"),
        extended(START + 1800, "A", "Undated", ts="soon"),
    ]
    export = read_history(write(tmp_path / "a.json", records))
    assert [one.time - START for one in export.listens] == [0, 300, 600, 900, 1200]
    assert [one.title for one in export.listens if one.is_skip] == ["Brief", "Left early"]
    assert export.faults == ["entry 7: 'soon' is not a time such as 2024-01-31 18:05"]


def test_spotify_playlists_have_local_files_but_no_episodes(tmp_path):
    items = [
        {"track": None, "episode": {"episodeName": "Talk"}, "localTrack": None},
        {"track": None, "localTrack": {"uri": "spotify:local:Sigur+R%C3%B3s:LP:A%3A+B:200"}},
    ]
    path = write(tmp_path / "a.json", {"playlists": [{"name": "A", "items": items}]})
    assert labels(read_history(path)) == ["Sigur Rós - A: B"]


def test_exportify_in_another_language_or_from_a_spreadsheet(tmp_path):
    text = exportify(("Earth\\, Wind & Fire", "One"), delimiter=";")
    for changed in "My list\n\n" + text, text.replace("Track Name", "Titelname"):
        export = read_history(write(tmp_path / "a.csv", changed))
        assert labels(export) == ["Earth, Wind & Fire - One"]


@pytest.mark.parametrize("length", ["200500", "200,500", "200.500", "200 500"])
def test_an_exportify_length_may_have_its_digits_grouped(tmp_path, length):
    path = write(tmp_path / "a.csv", f"Track Name;Artist Name(s);Duration (ms)\nOne;A;{length}")
    assert read_history(path).playlists[0].members[0].seconds == 200.5


def test_a_download_counts_each_listen_once_and_names_a_broken_file(tmp_path):
    restarted = [(START, "A", "One", 5), (START + 5, "A", "One", 200)]
    files = {
        "Data/StreamingHistory_music_0.json": [short(*one) for one in restarted],
        "Data/StreamingHistory_podcast_0.json": [
            {"endTime": "", "msPlayed": 9, "podcastName": "P"}
        ],
        "Data/Streaming_History_Audio_0.json": [extended(*one) for one in restarted],
        "Data/Streaming_History_Audio_1.json": '[{"ts": "2024", "ms_played": 1',
        "Data/Playlist1.json": spotify_playlists(SONGS),
        "Data/Userdata.json": {"username": "me"},
        "Data/Read me.pdf": "\0",
        "__MACOSX/Data/._Playlist1.json": "\0",
    }
    export = read_history(write_zip(tmp_path / "a.zip", files))
    assert [(one.time, one.album, one.is_skip) for one in export.listens] == [
        (START, "LP", True),
        (START + 5, "LP", False),
    ]
    assert len(export.playlists) == 1
    assert export.faults == [
        "Data/Streaming_History_Audio_1.json: it is not valid JSON "
        "(parse error: it is cut short): export it again"
    ]


def test_itunes_gives_what_the_user_chose(tmp_path):
    played = {"Play Count": 7, "Skip Count": 2, "Play Date UTC": datetime(2024, 1, 31, 18)}
    tracks = [
        {"Location": "file://localhost/C:/Music/Bj%C3%B6rk/LP/1.m4a", "Rating": 80, **played},
        {"Artist": "Björk", "Name": "Two", "Rating": 20, "Rating Computed": True, "Play Count": 1},
        {"Artist": "Björk", "Name": "Three", "Loved": True, "Rating": 40},
        {"Artist": "Björk", "Name": "Two (Live)", "Favorited": True},
        {"Artist": "Show", "Name": "Talk", "Podcast": True, "Play Count": 3},
    ]
    filled = {"Master": True}, {"Distinguished Kind": 4}, {"Smart Info": b"1"}, {"Folder": True}
    playlists = [*(([1, 2], keys) for keys in filled), ([3, 1, 4, 5], {"Folder": False})]
    export = read_history(write(tmp_path / "Library.xml", itunes(tracks, playlists)))
    titles = enumerate(["One", "Two", "Three"], 1)
    with matcher_of([item(f"/music/Björk/LP/{i}.mp3", "Björk", t) for i, t in titles]) as matcher:
        reading = reading_of("", export, matcher)
    assert reading.lists == [([3, 1], 1)]
    assert reading.plays == {1: Plays(7, 2, START, 0.8), 2: Plays(1), 3: Plays(rating=1)}
    assert (reading.entries, reading.unmatched) == (4, ["Björk - Two (Live)"])


LIBRARY = "<plist><dict><key>Tracks</key>"
OPEN_ARRAY = json.dumps(SAMPLES["extended"] * 300)[:-1]
BAD = {
    "cut short": OPEN_ARRAY,
    "nested too deeply": OPEN_ARRAY + "," + "[" * 200_000,
    "not valid JSON": OPEN_ARRAY + ", oops]",
    "integer overflow": OPEN_ARRAY + "," + "9" * 5000 + "]",
    "one entry is over the limit of 10 MB": OPEN_ARRAY + " " * 10_100_000,
    "XML entities": '<!DOCTYPE plist [<!ENTITY a "b">]>' + LIBRARY,
    "XML is nested too deeply": LIBRARY + "<array>" * 100,
    "not valid XML": LIBRARY + "<dict>",
    "no library of iTunes": '<?xml version="1.0"?><rss/>',
    "no plays, ratings or playlists": as_text([extended(START, None, None)]),
    "names the columns": "Track Name,Artist Name,When\nOne,A,today",
    "it is empty": "",
}


@pytest.mark.parametrize("message", BAD)
def test_bad_input_is_refused_with_the_cause(tmp_path, message):
    with pytest.raises(SoundalikeError, match=message):
        read_history(write(tmp_path / "a", BAD[message]))


def test_bad_zip_files_are_refused_with_the_cause(tmp_path, monkeypatch):
    monkeypatch.setattr(collecting, "LARGEST_MB", 1)
    for contents, method, message in (
        ({"a.json": " " * 600_000, "b.json": " " * 600_000}, zipfile.ZIP_DEFLATED, "limit of 1 MB"),
        ({"a.json": SAMPLES["short"]}, zipfile.ZIP_BZIP2, "unusual compression"),
        ({"a.json": {"username": "me"}}, zipfile.ZIP_STORED, "none of its files"),
    ):
        with pytest.raises(SoundalikeError, match=message):
            read_history(write_zip(tmp_path / "a.zip", contents, method))


@pytest.mark.parametrize("kind", ["spotify", "itunes"])
def test_memory_does_not_follow_the_size_of_the_file(tmp_path, monkeypatch, kind):
    monkeypatch.setattr(collecting, "MOST_LISTENS", 100)
    padding = {"Comments": "x" * 2000}
    records = [extended(START + 300 * i, "A", "B", **padding) for i in range(3000)]
    tracks = [{"Name": "B", "Play Count": 1, **padding}] * 3000
    path = write(tmp_path / "a", records if kind == "spotify" else itunes(tracks))
    tracemalloc.start()
    try:
        export = read_history(path)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < path.stat().st_size / 3
    assert export.tallies or export.listens[0].time == START + 300 * 2900


def test_downloads_are_learned_from_and_reported(beets):
    songs = [("Extra Lives", "Dawn"), ("Fog Machines", "Dusk"), ("Not Owned", "Song")]
    heard = [(START, "Low Passes", "Dawn"), (START + 300, "Slow Tides", "Dawn")]
    later = [(START + 9000, "Low Passes", "Dawn"), (START + 9300, "Sine Waves", "Dawn")]
    write_zip(beets.home / "spotify.zip", {"a.json": [extended(*one) for one in heard + later]})
    write(beets.home / "short.json", [short(*one) for one in heard])
    write(beets.home / "account" / "Data" / "Playlist1.json", spotify_playlists(songs))
    beets.configure(history=["spotify.zip", "short.json", "account"])
    report = beets.learn()
    assert "Learned from 1 playlist and 2 listening runs, with 5 tracks." in report
    assert "account: 1 of 3 entries not matched\n    Not Owned - Song" in report
    assert beets.sql("SELECT sum(plays) FROM soundalike_plays")[0][0] == 4
    results = beets.json("similar", *SEED, "--method", "cooccurrence", "--variety", 0)
    assert [one["artist"] for one in results] == ["Fog Machines"]

    beets.configure(history=["spotify.zip", "account"])
    write(beets.home / "account" / "more.csv", exportify(songs[0], ("Sine Waves;Guest", "Noon")))
    assert "Learned from 2 playlists and 2 listening runs" in beets.status()
    assert beets.sql("SELECT sum(plays) FROM soundalike_plays")[0][0] == 4


def test_exportify_files_count_in_a_playlist_folder(beets, lists):
    write(lists / "a.csv", exportify(("Extra Lives", "Dawn"), ("Fog Machines, Guest", "Dusk")))
    write(lists / "b.csv", "name,price\nLP,20")
    report = beets.status()
    assert "Learned from 1 playlist, with 2 tracks." in report
    assert "b.csv: skipped: it is not an M3U, PLS or XSPF playlist, and lacks Exportify's" in report
