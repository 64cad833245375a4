"""`export` and `import`."""

import random
import shutil
import zipfile

import pytest

from support.audio import song
from support.library import Beets
from support.releases import SCHEMAS, kept_rows


@pytest.mark.parametrize("folder", SCHEMAS, ids=lambda path: path.name)
def test_a_stored_export_imports_whole(empty, folder):
    shutil.copy(folder / "library.db", empty.home)
    before = kept_rows(empty)
    empty.run("soundalike", "uninstall", "-y")
    empty.run("soundalike", "import", folder / "export.zip")
    assert kept_rows(empty) == before


def test_a_library_rebuilt_from_an_export_recommends_the_same(beets, tmp_path):
    beets.run("soundalike", "export", "all.zip")
    assert "--force" in beets.error("soundalike", "export", "all.zip")
    (tmp_path / "pi").mkdir()
    other = Beets(tmp_path / "pi")
    shutil.copytree(beets.music, other.music, dirs_exist_ok=True)
    other.run("import", *sorted(other.music.iterdir(), reverse=True))
    other.add("extra.flac", song("Sine Waves"), title="Extra")
    told = other.run("soundalike", "import", tmp_path / "all.zip").stderr
    assert "Analysed 0 tracks, and recognised 48 from before.\n48 of 49 tracks ready." in told
    for method in "blend", "dwa", "emd":
        ours, theirs = (
            [
                (t["artist"], t["title"], t["score"])
                for t in b.json("similar", "Fog Machines", "--method", method)
            ]
            for b in (beets, other)
        )
        assert ours == theirs
    assert "0 are new" in other.run("soundalike", "import", tmp_path / "all.zip").stderr


def test_a_damaged_or_foreign_file_changes_nothing(beets):
    path = beets.home / "a.zip"
    beets.run("soundalike", "export", path)
    good, rng = path.read_bytes(), random.Random(0)
    with zipfile.ZipFile(path) as archive:
        manifest, part = (archive.read(name) for name in ("manifest.json", "0.msgpack"))
    beets.sql("DELETE FROM soundalike_analyses WHERE id > 40")
    beets.sql("DELETE FROM soundalike_descriptors WHERE analysis_id > 40")
    before = beets.dump()

    flips = [
        good[:i] + bytes([good[i] ^ 1]) + good[i + 1 :] for i in rng.sample(range(200, 10**5), 3)
    ]
    for data in b"", b"text", good[:-30], good[: len(good) // 2], *flips:
        path.write_bytes(data)
        assert "damaged" in beets.error("soundalike", "import", path)
    for old, new, words in (
        (b'"parts":1', b'"parts":2', "damaged"),
        (b"beets-", b"other-", "did not write it"),
        (b'"version":2', b'"version":3', "newer release"),
        (b"spread", b"block", "excerpts"),
    ):
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("manifest.json", manifest.replace(old, new))
            archive.writestr("0.msgpack", part)
        assert words in beets.error("soundalike", "import", path)
    assert "No such file" in beets.error("soundalike", "import", "none.zip")
    assert beets.dump() == before
