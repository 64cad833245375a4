"""The public class, as docs/reference/python.md describes it."""

import re
import subprocess
import sys
from pathlib import Path

import beets as beets_package
import pytest
from beets.dbcore.query import MatchQuery
from beets.library import Library

from beetsplug.soundalike import Soundalike, SoundalikeError

from support.audio import song

MANUAL = Path(__file__).parents[1] / "docs/reference/python.md"


@pytest.fixture
def soundalike(beets, lists, monkeypatch):
    """In this process, with the plugin not loaded."""
    monkeypatch.setenv("BEETSDIR", str(beets.home))
    beets_package.config.clear()
    beets_package.config.read()
    lib = Library(beets.home / "library.db", str(beets.music))
    yield Soundalike(lib)
    lib._close()
    beets_package.config.clear()
    beets_package.config.read(user=False)


def ids(found):
    return [one.id for one in found]


def script(beets, text):
    (path := beets.home / "script.py").write_text(text, "utf-8")
    done = subprocess.run(
        [sys.executable, path], env=beets.environment(), cwd=beets.home, capture_output=True
    )
    assert (done.returncode, b"Traceback" in done.stderr) == (0, False), done.stderr.decode()
    return done.stdout.decode().splitlines()


def test_the_class_the_commands_and_the_routes_agree(soundalike, beets, server):
    def tracks(answer):
        return [track["id"] for track in answer["tracks"]]

    similar = soundalike.similar("id:5", n=6, per_artist=1)
    assert ids(similar) == beets.ids("similar", "id:5", "-n", 6, "--per-artist", 1)
    assert ids(similar) == server.suggested(seeds=[5], count=6, per_artist=1, same_album=False)
    printed = beets.json("similar", "id:5", "-n", 6, "--per-artist", 1, "--explain")
    assert [(one.item.title, one.reasons) for one in similar] == [
        (one["title"], one["reasons"]) for one in printed
    ]

    complete = soundalike.complete([1, 9], minutes=4, method="dwa")
    assert len(complete) > 3
    assert ids(complete) == beets.ids(
        "completeset", "id:1", ",", "id:9", "-t", 4, "--method", "dwa"
    )
    assert ids(complete) == server.suggested(seeds=[1, 9], minutes=4, method="dwa")

    journey = ids(soundalike.journey(1, 48, n=7))
    assert journey == beets.ids("journey", "--start", "id:1", "--end", "id:48", "-n", 7)
    assert journey == tracks(server.post("journey", start=1, end=48, count=7))

    order = ids(soundalike.order("id:1..12"))
    assert order != sorted(order) == [*range(1, 13)]
    assert order == beets.ids("completeset", "id:1..12", "-n", 0, "--order", "flow")
    assert order == tracks(server.post("order", ids=sorted(order)))

    assert ids(soundalike.outliers([1, 2, 3, 4, 40])) == [40]
    assert tracks(server.post("outliers", ids=[1, 2, 3, 4, 40])) == [40]

    mixes = [(mix.name, mix.tracks.ids) for mix in soundalike.mixes(2, seed=1)]
    assert mixes == [
        (mix["name"], tracks(mix)) for mix in server.get("mixes", count=2, seed=1)["mixes"]
    ]
    written = server.post("mixes", count=2, seed=1)["paths"]
    assert [soundalike.playlist(path).ids for path in written] == [tracks for _, tracks in mixes]


def test_tracks_can_be_named_in_any_way(soundalike, lists):
    lib, path = soundalike.lib, lists / "one.m3u"
    path.write_bytes(lib.get_item(5).path)
    expected = ids(soundalike.similar(5))
    for seeds in (
        *("id:5", ["id:5"], MatchQuery("id", 5), [5], {5}, iter([5])),
        *(
            lib.get_item(5),
            lib.items("id:5"),
            soundalike.playlist(path),
            soundalike.playlist("one"),
        ),
    ):
        assert ids(soundalike.similar(seeds)) == expected
    found = soundalike.similar(5, n=3)
    assert ids(soundalike.similar(found)) == ids(soundalike.similar(ids(found)))


@pytest.mark.parametrize(
    ("seeds", "options", "message"),
    [
        ("nothing", {}, "no track matches nothing"),
        (999, {}, "no track with the id 999"),
        ([], {}, "lists no tracks"),
        (1, {"n": 0}, "n must be 1 or more"),
        (1, {"n": 2.5}, "n must be a whole number"),
        (1, {"variety": 2}, "variety must be from 0 to 1"),
        (1, {"method": "best"}, "method must be one of blend"),
        (1, {"combine": "model"}, "combine must be one of min"),
        (1, {"within": "year:x"}, "invalid query"),
    ],
)
def test_a_mistake_is_named(soundalike, seeds, options, message):
    with pytest.raises(SoundalikeError, match=message):
        soundalike.similar(seeds, **options)


def test_an_unknown_option_is_refused(soundalike):
    with pytest.raises(TypeError, match="varity"):
        soundalike.similar(1, varity=0)


def test_an_empty_answer_says_why(soundalike):
    found = soundalike.similar(1, within="id:2")
    assert (found, "try a variety of 0" in found.why_empty) == ([], True)


def test_one_object_follows_the_library(soundalike, beets, lists):
    assert soundalike.status().learned.playlists == 0
    assert "in one of your playlists together" not in str(soundalike.similar(1, within=[40]))
    (lists / "pair.m3u").write_bytes(b"\n".join(soundalike.lib.get_item(i).path for i in (1, 40)))
    assert "in one of your playlists together" in soundalike.similar(1, within=[40])[0].reasons

    new = beets.add("new.flac", song("Sine Waves"), artist="New", album="New")
    assert [file.item_id for file in soundalike.status().new] == [new]
    report = soundalike.analyse()
    assert (report.analysed, report.ready, report.tracks) == (1, 49, 49)
    assert new in ids(soundalike.similar("artist:'Sine Waves'", n=3))
    assert soundalike.playlist("pair").ids == [1, 40]
    assert soundalike.learn().tracks == 2


def test_learning_and_retrying_through_the_routes(server, lists):
    (lists / "pair.m3u").write_text("Sine Waves/01 Dawn.flac\nLow Passes/01 Dawn.flac\n")
    server.post("learning", 202)
    assert [source["tracks"] for source in server.finished("learning")["sources"]] == [2]
    server.post("analysis", 202, retry=True)
    assert (
        "count must be from 2 to 200"
        in server.post("journey", 400, start=1, end=2, count=1)["error"]
    )


def test_a_track_carries_its_path_and_recording_id(beets, server):
    beets.sql("UPDATE items SET mb_trackid = 'abc' WHERE id = 3")
    track = server.get("tracks/3")
    assert [track["path"], track["mb_trackid"]] == [
        beets.run("ls", "-p", "id:3").stdout.strip(),
        "abc",
    ]


def test_the_manuals_examples_run_as_one_script(beets, lists):
    """It has no `__main__` guard, and a seed that is analysed on the spot."""
    beets.add("new.flac", song("Fog Machines"), artist="Fog Machines", title="Dawn")
    (lists / "run.m3u").write_text("Low Passes/01 Dawn.flac\n")
    examples = re.findall(r"```python\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)
    assert len(examples) > 3
    printed = script(beets, "\n".join(['print("started")', *examples]))
    assert printed.count("started") == 1
    assert (beets.home / "longer.m3u").read_text().count("SUGGESTED") > 3


def test_the_similar_query_works_from_a_script(beets):
    printed = script(
        beets,
        """
from beets import config, plugins
from beets.library import Library

plugins.load_plugins()
lib = Library(config["library"].as_filename(), config["directory"].as_filename())
for item in lib.items("similar:id:5 similarity-"):
    print(item.id)
""",
    )
    assert list(map(int, printed)) == beets.ids("similar", "id:5", "-n", 50)


def test_albums_tracks_and_none_name_what_they_are(soundalike):
    (album,) = soundalike.lib.albums("Slow Tides")
    expected = soundalike.ids("artist:'Slow Tides'")
    assert soundalike.ids(album) == soundalike.ids([album]) == expected
    (found,) = soundalike.similar(expected[0], n=1, unlike=None, heard=None)
    assert soundalike.ids([found, found.seed]) == [found.id, expected[0]]
    with pytest.raises(SoundalikeError, match=r"1\.5 names no track"):
        soundalike.order([1, 1.5])
    with pytest.raises(SoundalikeError, match="no track with the id 999"):
        soundalike.order([1, 999])


def test_a_file_that_is_both_playlist_and_history_is_history(beets, lists):
    beets.configure(playlists=["h.csv"], history="h.csv")
    (beets.home / "h.csv").write_text("Sine Waves,Dawn,1700000000\nLow Passes,Dawn,1700000100\n")
    beets.run("similar", "id:1")
    assert "Changes" not in beets.run("similar", "id:1").stderr
    assert "1 listening run" in beets.status()


def test_a_saved_playlist_keeps_its_unmatched_entries_when_it_is_written(beets, server):
    server.call("POST", "files?name=Odd.m3u", b"Sine Waves/01 Dawn.flac\nlost/song.mp3\n")
    beets.run("completeset", "--playlist", "Odd", "-n", 1, "-o", "out.m3u")
    assert "lost/song.mp3" in (beets.home / "out.m3u").read_text()


def test_a_program_may_end_while_its_threads_watch_the_library(beets):
    text = """
import threading, time
from beets.library import Library
from beetsplug.soundalike.settings import Settings
from beetsplug.soundalike.store.database import Database

db = Database(Library("library.db"), Settings.read())
for _ in range(8):
    threading.Thread(target=max, args=[iter(db.data_version, None)], daemon=True).start()
time.sleep(0.1)
"""
    assert [script(beets, text) for _ in range(3)] == [[]] * 3
