"""Listening history, as exporters and spreadsheets write it, and what is learned from it."""

import json
import zipfile

import pytest

from beetsplug.soundalike.errors import SoundalikeError
from beetsplug.soundalike.sources.exports import Listen
from beetsplug.soundalike.sources.exports.collecting import read_history
from beetsplug.soundalike.sources.exports.runs import run_weight, runs
from beetsplug.soundalike.track import Track

from support.demo import SEED
from support.memory import item, matcher_of

START = 1_706_724_000  # 2024-01-31 18:00 UTC.
LISTENS = [(START, "Björk", "Jóga"), (START + 300, "A, B", "Two")]
RECORDS = [
    {"listened_at": time, "track_metadata": {"artist_name": artist, "track_name": title}}
    for time, artist, title in LISTENS[::-1]
]
LINES = "\n".join(map(json.dumps, RECORDS))


def read(path):
    return [listen[:3] for listen in read_history(path).listens]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        'artist,title,time\nBjörk,Jóga,1706724000\n"A, B",Two,1706724300\n',
        'Björk,Jóga,2024-01-31T18:00:00Z\r\n"A, B",Two,2024-01-31T19:05:00+01:00',
        '"A, B",,Two,31 Jan 2024 18:05\nBjörk,Homogenic,Jóga,31 Jan 2024 18:00\n',
        'uts,utc_time,artist,album,track\n1706724000,x,Björk,,Jóga\n1706724300,x,"A, B",,Two'
        "\n,,Now,,Playing",
        "My plays\n\nArtist;Track;Date#me\nBjörk;Jóga;1706724000000\n;;\nA, B;Two;1706724300000\n",
        "Date\tTime\t Song \tArtist Name\n31/01/2024\t6:00 PM\tJóga\tBjörk\n"
        "31/01/2024\t18:05\tTwo\tA, B",
    ],
)
def test_scrobble_tables(tmp_path, text, encoding):
    (tmp_path / "a.csv").write_bytes(text.encode(encoding))
    assert read(tmp_path / "a.csv") == LISTENS


def test_listenbrainz_exports(tmp_path):
    (tmp_path / "a.json").write_text(json.dumps(RECORDS, indent=1))
    (tmp_path / "a.jsonl").write_text(LINES)
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("listens/2024/1.jsonl", LINES)
        archive.writestr("feedback.jsonl", '{"score": 1}')
    assert [read(path) for path in tmp_path.iterdir()] == [LISTENS] * 3


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "artist,title\nA,B", "names the columns artist, title and time"),
        ("a.csv", "artist,title,time\n\nA,C,soon", "line 3: 'soon' is not a time"),
        ("a.json", '[{"ts": 1}]', "its JSON holds no listens"),
        ("a.json", "[" * 99_999, "not valid JSON"),
        ("a.zip", "text", "zip file"),
        ("a.json", '{\n "plays": [\n  1\n ]\n}', "unknown kind of history"),
        ("a.txt", "Dear diary\n" * 300, "unknown kind of history"),
    ],
    ids=range(7),
)
def test_other_files_are_refused_with_the_cause(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(SoundalikeError, match=message):
        read_history(tmp_path / name)


def test_a_bad_line_is_named_and_costs_only_itself(tmp_path):
    (tmp_path / "a.jsonl").write_text(LINES + '\n{"listened_at": 16')
    assert read(tmp_path / "a.jsonl") == LISTENS
    assert read_history(tmp_path / "a.jsonl").faults == ["line 3 is not a ListenBrainz listen"]
    (tmp_path / "a.csv").write_text("artist,title,time\nA,B,1700000000\n,,\njunk\n")
    assert read_history(tmp_path / "a.csv").faults == ["line 4 lacks an artist, a title or a time"]


@pytest.mark.parametrize(
    "form", ["{day:02}/03/2024", "3/{day}/24", "{day}.3.2024", "2024/03/{day:02}"]
)
@pytest.mark.parametrize("day", [4, 12])
def test_day_and_month_are_read_in_one_order_throughout(tmp_path, form, day):
    rows = [f"A,B,{form.format(day=day)} 23:58", f"A,C,{form.format(day=day + 1)} 0:03"]
    (tmp_path / "a.csv").write_text("\n".join(rows))
    (first, *_), (second, *_) = read(tmp_path / "a.csv")
    assert second - first == 300


@pytest.mark.parametrize(
    "header",
    [
        "#AUDIOSCROBBLER/1.1\n#TZ/UNKNOWN\n",
        "#ARTIST\t#ALBUM\t#TITLE\t#TRACKNUM\t#LENGTH\t#RATING\t#TIMESTAMP\t#MUSICBRAINZ_TRACKID\n",
        "",
    ],
)
@pytest.mark.parametrize("clock", [0, START])
def test_a_rockbox_log_gives_listens_and_skips(tmp_path, header, clock):
    rows = [("Zed", '"One', "L", "id"), ("Yo", "Two", "S", ""), ("#9", "Three", "L", "")]
    (path := tmp_path / ".scrobbler.log").write_text(
        header
        + "".join(
            f"{artist}\tLP\t{title}\t\t200\t{rating}\t{clock and clock + 200 * i}\t{recording}\n"
            for i, (artist, title, rating, recording) in enumerate(rows)
        )
    )
    export = read_history(path)
    assert [one[1:] for one in export.listens] == [
        (artist, title, "LP", recording, rating == "S") for artist, title, rating, recording in rows
    ]
    assert (export.faults, len(list(runs(export.listens)))) == ([], 1)


def test_runs_end_at_long_pauses_and_are_never_very_long():
    times = [0, 200, 1900, 4000, *range(9000, 15_000, 100)]
    assert [len(run) for run in runs([Listen(t, "A", "B") for t in times])] == [3, 1, 20, 20, 20]


def test_straight_album_plays_count_least():
    album = [Track(id=i, album="One", number=i) for i in range(1, 7)]
    mixed = [Track(id=i, album=str(i), number=i) for i in range(1, 7)]
    assert 5 * run_weight(album) <= run_weight(mixed) == run_weight(album[::-2])
    assert run_weight(album) < run_weight(album + mixed) < run_weight(mixed)


def test_a_listen_matches_the_closest_version():
    names = [("Song", "LP"), ("Song (Live)", "Tour"), ("Allegro", "LP"), ("Allegro", "Tour")]
    items = [
        item(f"/music/{i}.mp3", "The Band", title, album=album)
        for i, (title, album) in enumerate(names)
    ]
    heard = [
        ("Song - 2011 Remaster", ""),
        ("song (live)", ""),
        ("Song", "Tour"),
        ("Allegro", "Tour"),
        ("Allegro", ""),
        ("Other", "LP"),
    ]
    with matcher_of(items) as matcher:
        found = [matcher.lookup.listened("Band feat. X", *one, recording_id="") for one in heard]
    assert [track and track.id for track in found] == [1, 2, 2, 4, None, None]


def test_history_is_learned_as_runs_with_album_plays_discounted(beets):
    sittings = [
        [("Extra Lives", title) for title in ("Dawn", "Noon", "Dusk", "Night")],
        [("Extra Lives", "Dawn"), ("Not Owned", "Song"), ("Fog Machines", "Dusk")],
        [("Low Passes", "Dawn"), ("Slow Tides", "Dawn")],
    ]
    rows = [
        f"{a},{t},2024-01-0{day} 10:0{i}"
        for day, run in enumerate(sittings, 1)
        for i, (a, t) in enumerate(run)
    ]
    (beets.home / "plays.csv").write_text("\n".join(["artist,title,time", *rows]))
    beets.configure(history="plays.csv")
    results = beets.json("similar", *SEED, "--method", "cooccurrence", "--variety", 0)
    assert [r["artist"] for r in results] == ["Fog Machines", *["Extra Lives"] * 3]
    assert results[0]["score"] >= 5 * results[1]["score"]
    assert "3 listening runs" in (report := beets.learn())
    assert "1 of 9 entries not matched\n    Not Owned - Song" in report
