"""The `similar:` query in beets' own commands and plugins."""

import sys

import numpy as np

from support.audio import encode, song


def paths(beets, *arguments):
    return beets.run(*arguments, "-p").stdout.splitlines()


def test_the_query_in_ls_and_modify(beets):
    beets.configure(similar_limit=8)
    expected = beets.ids("similar", "id:5", "-n", 8)
    assert beets.ids("ls", "similar:id:5", "similarity-") == expected
    assert beets.ids("ls", "similar:artist:'Extra Lives' title:Dawn", "similarity-") == expected
    assert len(beets.ids("ls", "^similar:id:5")) == 40
    beets.run("modify", "-yWM", "similar:id:5", "mood=like")
    assert beets.ids("ls", "mood:like", "similar:id:5", "similarity-") == expected
    assert beets.ids("ls", "similar:nonesuch") == []
    silent = beets.add("silent.flac", np.zeros(200_000), title="Silent")
    assert beets.ids("ls", f"similar:id:{silent}") == []
    assert "similar: invalid query" in beets.error("ls", "similar:year:x")


def test_the_query_in_play_and_convert(beets):
    copy = f'{sys.executable} -c "import shutil, sys; shutil.copy(*sys.argv[1:])"'
    play = {"command": f"{copy} $args", "warning_threshold": False}
    convert = {"dest": str(beets.home / "out"), "format": "flac", "embed": False}
    beets.configure({"play": play, "convert": convert}, similar_limit=6)
    beets.run("convert", "-y", "similar:id:5")
    assert len(list((beets.home / "out").rglob("*.flac"))) == 6
    play["command"] = f'{sys.executable} -c "import sys; print(open(sys.argv[1]).read())"'
    beets.configure({"play": play}, similar_limit=6)
    played = beets.run("play", "similar:id:5", "similarity-").stdout.splitlines()
    assert [line for line in played if line.endswith(".flac")] == paths(
        beets, "similar", "id:5", "-n", 6
    )


def test_smart_playlists_keep_their_own_orders_and_take_in_new_music(beets):
    lists = [{"name": f"{i}.m3u", "query": f"similar:id:{i} similarity-"} for i in (1, 9, 13)]
    smart = {"playlist_dir": str(beets.home), "playlists": lists}
    beets.configure({"smartplaylist": smart}, similar_limit=30, auto=True)
    config = beets.home / "config.yaml"  # The other plugin first, which beets then tells first.
    config.write_text(
        config.read_text().replace(
            '"soundalike", "replace", "smartplaylist"', '"smartplaylist", "soundalike"'
        )
    )

    def check():
        for seed in 1, 9, 13:
            written = (beets.home / f"{seed}.m3u").read_text().splitlines()
            assert written == paths(beets, "similar", f"id:{seed}", "-n", 30)

    beets.run("splupdate")
    check()
    (beets.music / "New").mkdir()
    encode(beets.music / "New/new.flac", song("Fog Machines"), artist="New", album="N", title="A")
    beets.run("import", beets.music / "New")
    check()
    assert "new.flac" in (beets.home / "9.m3u").read_text()
    beets.run("modify", "-yWM", "id:2..4", "title=Changed")
    assert len(beets.ids("ls", "title:Changed")) == 3
