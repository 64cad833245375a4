"""A new descriptor or source is one module and one line, as docs/contributing.md says."""

import shutil
from pathlib import Path

import pytest

from beetsplug import soundalike

from support.library import Beets

LEVEL = """
import numpy as np
from .. import Descriptor

DESCRIPTOR = Descriptor("level", 1, lambda spectrum: np.array([spectrum.gain]), {"rms": "loudness"})
"""
FAVOURITES = """
from . import Found, Reading

class Favourites:
    name, entries = "favourites", "stars"

    def roots(self, db):
        return []

    def find(self, db, known, *, thorough):
        yield Found(b"favourites", stamp="1")

    def read(self, db, name, matcher):
        return Reading("Favourites", 3, [([1, 40], 1)], unmatched=["a song"])
"""


class Fork:
    """A copy of the plugin to change, which commands then run."""

    def __init__(self, folder):
        self.package = folder / "beetsplug/soundalike"
        shutil.copytree(Path(soundalike.__file__).parent, self.package)

    def edit(self, name, old, new):
        text = (self.package / name).read_text("utf-8")
        assert old in text
        (self.package / name).write_text(text.replace(old, new), "utf-8")

    def run(self, beets, *arguments):
        process = beets.start(*arguments)
        out, err = process.communicate(timeout=120)
        assert process.returncode == 0, err
        return out + err


@pytest.fixture
def fork(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(folder := tmp_path_factory.mktemp("fork")))
    return Fork(folder)


def descriptors(beets, name):
    return beets.sql("SELECT rowid, version, data FROM soundalike_descriptors WHERE name = ?", name)


def test_a_new_descriptor_is_measured_and_no_other_again(beets, fork, tmp_path_factory):
    before, answer = descriptors(beets, "shao"), fork.run(beets, "similar", "id:1")
    (fork.package / "audio/descriptors/level.py").write_text(LEVEL)
    fork.edit("audio/descriptors/__init__.py", "import logan", "import level, logan")
    fork.edit(
        "audio/descriptors/__init__.py", "DESCRIPTORS = [", "DESCRIPTORS = [level.DESCRIPTOR, "
    )
    assert fork.run(beets, "similar", "id:1") == answer

    assert "Added to the analyses of 4 tracks" in fork.run(
        beets, "soundalike", "analyze", "id:1..4"
    )
    assert "Added to the analyses of 44 tracks" in fork.run(beets, "soundalike", "analyze")
    assert "Added" not in fork.run(beets, "soundalike", "analyze")
    assert (descriptors(beets, "shao"), len(descriptors(beets, "level"))) == (before, 48)

    fork.run(beets, "soundalike", "export", export := beets.home / "all.zip")
    other = Beets(tmp_path_factory.mktemp("other"))
    fork.run(other, "soundalike", "import", export)
    assert {row[1:] for row in descriptors(other, "level")} == {
        row[1:] for row in descriptors(beets, "level")
    }


def test_a_new_version_of_a_descriptor_replaces_only_that(beets, fork):
    before = descriptors(beets, "shao")
    fork.edit("audio/descriptors/logan.py", "version=1", "version=2")
    assert "48 of 48 tracks ready" in fork.run(beets, "soundalike", "analyze")
    assert [version for _, version, _ in descriptors(beets, "logan")] == [2] * 48
    assert descriptors(beets, "shao") == before


def test_a_new_source_is_learned_from(beets, fork):
    (fork.package / "sources/favourites.py").write_text(FAVOURITES)
    fork.edit(
        "sources/updating.py", "from .files", "from .favourites import Favourites\nfrom .files"
    )
    fork.edit("sources/updating.py", "= [Files,", "= [Favourites, Files,")
    assert "1 of 3 stars not matched" in fork.run(beets, "soundalike", "status")
    assert fork.run(beets, "similar", "id:1", "--method", "cooccurrence", "-f", "$id").startswith(
        "40\n"
    )


def test_a_new_version_is_measured_in_a_library_with_the_keys_of_the_first_release(beets, fork):
    beets.sql("INSERT INTO soundalike_old_keys SELECT randomblob(16), NULL FROM items")
    beets.sql(
        """UPDATE soundalike_analyses SET audio_key =
               (SELECT old_key FROM (SELECT old_key, row_number() OVER () AS n
                   FROM soundalike_old_keys) WHERE n = id)"""
    )
    fork.edit("audio/descriptors/texture.py", "version=1", "version=2")
    assert "48 of 48 tracks ready" in fork.run(beets, "soundalike", "analyze")
    assert " - " in fork.run(beets, "similar", "id:1")
