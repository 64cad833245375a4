import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from beetsplug.soundalike.analysis import weights
from beetsplug.soundalike.standalone import demo

from support.library import Beets
from support.tagged import retag

# The tests start hundreds of commands, which need not each compile the plugin or start threads.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
os.environ["OPENBLAS_NUM_THREADS"] = "1"

# A background job ignores SIGINT, and its commands would inherit that. They inherit no handler.
if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
    signal.signal(signal.SIGINT, lambda *_: None)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def online():
    """The real environment. No command under test reaches a package index by itself."""
    real = dict(os.environ)
    os.environ |= {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": "", "PIP_CONFIG_FILE": os.devnull}
    return real


@pytest.fixture(scope="session")
def musicnn_release(tmp_path_factory, online):
    """A folder with the wheel that has MusiCNN's weights."""
    folder = tmp_path_factory.mktemp("release")
    command = [sys.executable, "-m", "pip", "download", "--no-deps", "-d", folder, weights.RELEASE]
    if subprocess.run([*command, "--retries", "1"], env=online, capture_output=True).returncode:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs a package index")
    return folder


@pytest.fixture(scope="session")
def analysed(tmp_path_factory):
    """The demo collection, imported and analysed. Tests must not change it."""
    beets = Beets(tmp_path_factory.mktemp("analysed"))
    demo.write_collection(beets.music)
    beets.run("import", beets.music)
    beets.run("soundalike", "analyze")
    return beets


@pytest.fixture
def beets(analysed, tmp_path):
    """A copy of the analysed library to change."""
    return analysed.copy_to(tmp_path)


@pytest.fixture
def lists(beets):
    """The empty folder of playlists of `beets`."""
    (folder := beets.home / "lists").mkdir()
    beets.configure(playlists="lists")
    return folder


@pytest.fixture
def server(beets, lists):
    """The page's server on `beets`, with a folder of playlists."""
    with beets.serving() as running:
        yield running


@pytest.fixture(scope="module")
def tagged(analysed, tmp_path_factory):
    """The analysed library with the tags of `support.tagged`. Tests must not change its tracks."""
    beets = analysed.copy_to(tmp_path_factory.mktemp("tagged"))
    retag(beets)
    return beets


@pytest.fixture(scope="module")
def tagged_server(tagged):
    with tagged.serving() as server:
        yield server


@pytest.fixture
def empty(tmp_path):
    return Beets(tmp_path)


@pytest.fixture
def public_files():
    """Other projects' test files, in formats that cannot be generated."""
    if not (folder := os.environ.get("SOUNDALIKE_TEST_FORMATS")):
        pytest.skip("set SOUNDALIKE_TEST_FORMATS to a folder with mediafile's test files")
    return Path(folder)
