"""The `soundalike` command."""

import os
import shutil
import sqlite3
import subprocess
import sysconfig
from contextlib import closing
from pathlib import Path
from subprocess import PIPE

import pytest

from support.audio import encode, song, tag
from support.client import serving
from support.waiting import wait_for


@pytest.fixture
def soundalike(tmp_path):
    """Runs the command for a user whose own beets set-up must stay unread."""
    own = tmp_path / "own"
    own.mkdir()
    (own / "config.yaml").write_text("not: [yaml")
    environment = {**os.environ, "BEETSDIR": str(own), "SOUNDALIKE_HOME": str(tmp_path / "home")}
    environment["XDG_CACHE_HOME"] = str(tmp_path / "cache")
    program = Path(sysconfig.get_path("scripts"), "soundalike")
    yield lambda *arguments: subprocess.Popen(
        [program, *arguments], env=environment, stdout=PIPE, stderr=PIPE, text=True
    )
    assert os.listdir(own) == ["config.yaml"]


def ready(server, count):
    status = server.get("status")
    return (status["tracks"], status["analysed"], status["analysing"]) == (count, count, False)


def test_the_demo_ends_on_the_page_which_answers_during_analysis(soundalike):
    with serving(soundalike("--demo", "--port", "0")) as server:
        assert server.get("status")["analysing"]
        assert server.send("GET", "/").status == 200
        wait_for(lambda: server.get("tracks")["total"])
        assert server.post("playlists", ids=[1])["entries"][0]["track"]["title"] == "Dawn"
        wait_for(lambda: ready(server, 48))
        assert len(server.post("suggestions", playlist=1)["suggestions"]) == 10
        assert server.send("GET", "/api/tracks/1/cover").status == 200


def test_a_folder_is_only_read_and_is_followed_as_it_changes(soundalike, analysed, tmp_path):
    folder = tmp_path / "my music"
    shutil.copytree(analysed.music / "Fog Machines", folder)
    (folder / "broken.mp3").write_text("no audio")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    with serving(soundalike(folder, "--port", "0")) as server:
        wait_for(lambda: ready(server, 4))
        server.post("playlists", ids=[2])
        (problem,) = server.get("problems")["problems"]
        assert (problem["id"], problem["path"]) == (None, str(folder / "broken.mp3"))
    assert {path: path.read_bytes() for path in folder.iterdir()} == before

    os.remove(folder / "01 Dawn.flac")
    tag(folder / "02 Noon.flac", title="Midday")
    encode(folder / "untagged.flac", song("Slow Tides"))
    results, errors = soundalike(folder, "Night").communicate()
    assert "broken.mp3" in errors
    assert "Analysed 1 track, and recognised 1 from before.\n4 of 4 tracks ready." in errors
    assert "Seed: Fog Machines - Night" in errors
    assert "untagged" in results
    assert (
        len(soundalike(folder, "-n", "2", "Night", "--variety=0").communicate()[0].split("\n")) == 3
    )
    with serving(soundalike(folder, "--port", "0")) as server:
        assert sorted(album["tracks"] for album in server.get("albums")["albums"]) == [1, 3]
        assert server.get("playlists/1")["entries"][0]["track"]["title"] == "Midday"


def test_each_file_is_listed_once_in_one_library(soundalike, tmp_path):
    def sql(statement):
        (library,) = tmp_path.glob("home/libraries/*/library.db")
        with closing(sqlite3.connect(library, isolation_level=None)) as connection:
            return connection.execute(statement).fetchall()

    def listed():
        return sql("SELECT id, path FROM items"), sql("SELECT id FROM albums")

    folder, samples = tmp_path / "Music", song("Sine Waves", seconds=4)
    for copy in range(60):  # Enough that the listing takes a while, with little to analyse.
        (folder / str(copy)).mkdir(parents=True)
        encode(folder / str(copy) / "01.flac", samples)
    runs = [soundalike(folder, "id:1") for _ in range(2)]
    errors = [run.communicate()[1] for run in runs]
    assert [run.returncode for run in runs] == [0, 0], errors
    before = listed()
    assert list(map(len, before)) == [60, 60]

    sql("INSERT INTO albums (id) SELECT id + 1000 FROM albums")
    sql("INSERT INTO items (path, mtime, album_id) SELECT path, mtime, album_id + 1000 FROM items")
    # As on a disk that ignores case, both spellings then lead to one folder.
    folder.rename(respelled := tmp_path / "music elsewhere")
    folder.symlink_to(respelled)
    soundalike(respelled, "id:1").communicate()
    assert listed() == before


def test_mistakes_get_one_line_with_the_cure(soundalike, analysed, tmp_path):
    for *arguments, message in (
        (tmp_path / "own", "found no music"),
        (tmp_path / "no", "not a folder"),
        ("analyze", "`beet soundalike analyze`"),
        ("--demo", tmp_path, "either a folder or --demo"),
        ("--no-browser", "give a folder of music"),
        ("-n", "3", analysed.music, "-n needs a query"),
    ):
        process = soundalike(*arguments)
        assert message in process.communicate()[1]
        assert process.returncode == 1
