"""`export`, `import`, `prune` and `uninstall`."""

import random
import shutil
import zipfile

from support.audio import encode, song
from support.library import Beets
from support.playlists import read_playlist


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


def test_prune_spares_what_is_only_out_of_reach(beets):
    encode(beets.music / "long.flac", song("Sine Waves", seconds=50), title="Long")
    beets.run("import", "-s", beets.music / "long.flac")
    beets.analyze()
    beets.run("remove", "-f", "title:Long")
    beets.run("import", "-L", "album:Fog Machines")
    beets.music.rename(beets.home / "unmounted")
    before = beets.dump()
    assert "of 1 track no longer" in beets.run("soundalike", "prune", "--pretend").stderr
    assert beets.dump() == before
    beets.run("soundalike", "prune")
    assert beets.count_analyses() == 48

    (beets.home / "unmounted").rename(beets.music)
    assert "Analysed 0 tracks" in beets.analyze()
    unreadable = beets.music / "Drum Machines/01 Dawn.flac"
    unreadable.unlink()
    unreadable.mkdir()
    beets.analyze()
    assert "of 0 tracks" in beets.run("soundalike", "prune").stderr
    beets.run("remove", "-f", "genres:techno")
    beets.run("soundalike", "prune")
    assert len(beets.ids("similar", "id:5", "--method", "emd", "--variety", 0, "-n", 99)) == 35
    beets.run("remove", "-f", "id::.")
    beets.run("soundalike", "prune")
    assert beets.count_analyses() == 0


def test_uninstall_writes_out_playlists_and_leaves_beets_as_it_was(beets):
    with beets.serving() as server:
        server.post("playlists", name="a/b", ids=[1, 2])
        server.post("playlists", name="a:b", ids=[3])
    before = beets.dump()
    beets.run("soundalike", "uninstall", answer="n\n")
    assert "cannot write" in beets.error("soundalike", "uninstall", "-y", "--to", "config.yaml")
    assert beets.dump() == before

    beets.run("soundalike", "uninstall", answer="y\n")
    written = (beets.home / "Soundalike Playlists").iterdir()
    assert sorted(len(read_playlist(path)) for path in written) == [1, 2]
    theirs = [line for line in before if "soundalike_" not in line[:60]]
    assert beets.dump() == theirs
    beets.run("modify", "-yWM", "id:1", "title=x")
    assert not [line for line in beets.dump() if "soundalike_" in line]
