"""The `soundalike` command."""

import os
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest
from helpers import encode, song


@pytest.fixture
def soundalike(tmp_path):
    """Runs the command for a user whose own beets set-up must stay unread."""
    own = tmp_path / "own"
    own.mkdir()
    (own / "config.yaml").write_text("not: [yaml")
    environment = {**os.environ, "BEETSDIR": str(own), "SOUNDALIKE_HOME": str(tmp_path / "home")}
    program = Path(sysconfig.get_path("scripts"), "soundalike")
    yield lambda *arguments: subprocess.run(
        [program, *arguments], env=environment, capture_output=True, text=True
    )
    assert os.listdir(own) == ["config.yaml"]


def test_the_demo(soundalike):
    done = soundalike("--demo")
    assert "48 of 48 tracks ready" in done.stderr
    assert len(done.stdout.splitlines()) == 10


def test_a_folder_is_only_read_and_is_followed_as_it_changes(soundalike, analysed, tmp_path):
    folder = tmp_path / "my music"
    shutil.copytree(analysed.music / "Fog Machines", folder)
    (folder / "broken.mp3").write_text("no audio")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    done = soundalike(folder)
    assert "broken.mp3" in done.stderr
    assert len(done.stdout.splitlines()) == 3
    assert {path: path.read_bytes() for path in folder.iterdir()} == before

    os.remove(folder / "01 Dawn.flac")
    encode(folder / "untagged.flac", song("Slow Tides"))
    done = soundalike(folder, "Night")
    assert "Analysed 1 track.\n4 of 4 tracks ready." in done.stderr
    assert "Seed: Fog Machines - Night" in done.stderr
    assert "untagged" in done.stdout


def test_a_folder_without_music(soundalike, tmp_path):
    for folder, message in (tmp_path / "own", "found no music"), (tmp_path / "no", "not a folder"):
        done = soundalike(folder)
        assert done.returncode == 1
        assert message in done.stderr
