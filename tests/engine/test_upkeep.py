"""`prune` and `uninstall`."""

from support.audio import encode, song
from support.playlists import read_playlist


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
