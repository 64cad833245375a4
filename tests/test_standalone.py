"""The `soundalike` command."""

import os
import shutil
import subprocess
import sysconfig
from pathlib import Path
from subprocess import PIPE

import pytest
from client import serving
from helpers import encode, song, tag, wait_for


@pytest.fixture
def soundalike(tmp_path):
    """Runs the command for a user whose own beets set-up must stay unread."""
    own = tmp_path / "own"
    own.mkdir()
    (own / "config.yaml").write_text("not: [yaml")
    environment = {**os.environ, "BEETSDIR": str(own), "SOUNDALIKE_HOME": str(tmp_path / "home")}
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
