"""The `similar:` query in beets' own commands and plugins, `exclude`, and mixes."""

import os
import sys

import numpy as np

from beetsplug.soundalike.recommend import mixes
from beetsplug.soundalike.recommend.tracks import Track

from support.audio import encode, song
from support.playlists import read_playlist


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


def test_exclude_holds_everywhere(beets):
    (beets.home / "lists").mkdir()
    beets.run("modify", "-ayWMI", "Low Passes", "kind=skit")
    barred = set(beets.ids("ls", "genres:techno", "^artist:Drum"))
    beets.configure(exclude=["kind:skit ^title:zzz", "artist:Strobe"], playlists="lists")
    for arguments in (
        ("similar", "id:1", "-n", 99, "--variety", 0),
        ("completeset", "id:1", "-n", 99),
        ("similar", "--artists", "id:1", "-n", 99),
        ("journey", "--start", "id:1", "--end", "id:9", "-n", 40),
        ("ls", "similar:id:1"),
    ):
        assert (found := set(beets.ids(*arguments)))
        assert not found & barred
    assert len(beets.ids("similar", "-a", "id:1", "-n", 99)) == 9
    assert beets.ids("similar", f"id:{min(barred)}")
    assert beets.json("soundalike", "evaluate", "--method", "sound")["tracks"] == 40
    for path in beets.run("soundalike", "mixes").stdout.splitlines():
        assert not any(
            e.label.startswith(("Low", "Strobe")) for e in read_playlist(beets.home / path)
        )
    with beets.serving() as server:
        found = server.post("suggestions", seeds=[1], count=99)["suggestions"]
        assert len(found) == 39
        assert not set(server.finished("map")["ids"]) & barred
    beets.configure(exclude="year:x")
    assert "soundalike.exclude" in beets.error("similar", "id:1")


def test_mixes_replace_only_their_own_untouched_files(beets):
    assert "soundalike.playlists" in beets.error("soundalike", "mixes")
    (beets.home / "lists").mkdir()
    beets.configure(playlists="lists")
    folder = beets.home / "lists/Soundalike Mixes"

    def mix(seed, *arguments):
        beets.run("soundalike", "mixes", "-n", 4, "--seed", seed, *arguments)
        return {path.name: path.read_bytes() for path in sorted(folder.glob("*"))}

    assert mix(1, "--pretend") == {}
    first = mix(1)
    assert mix(1) == first
    locations = [entry.location for name in first for entry in read_playlist(folder / name)]
    assert (len(first), len(locations), len(set(locations))) == (4, 24, 24)
    assert "Learned from 0 playlists" in beets.status()

    edited, renamed, *others = first
    (folder / edited).write_bytes(first[edited] + b"mine.mp3\n")
    os.rename(folder / renamed, folder / "Keep.m3u")
    (folder / "Mine.m3u").write_text("mine.mp3")
    kept = {
        edited: first[edited] + b"mine.mp3\n",
        "Keep.m3u": first[renamed],
        "Mine.m3u": b"mine.mp3",
    }
    for seed in 1, 2:
        assert kept.items() <= (later := mix(seed)).items()
        assert len(later) == 7
    assert not any(later.get(name) == first[name] for name in others)
    assert mix(3, "--numbered").keys() == kept.keys() | {f"Mix {n}.m3u" for n in range(1, 5)}


def test_mixes_favour_the_well_rated_and_long_unplayed(beets, lists):
    beets.run("modify", "-yWM", "title:Dawn", "rating=0.9", "last_played=1000000")
    beets.run("modify", "-yWM", "title:Night", "rating=0.1", "last_played=1790000000")
    text = ""
    for seed in range(3):
        beets.run("soundalike", "mixes", "--seed", seed, "-n", 3, "--tracks", 5)
        text += "".join(path.read_text() for path in beets.home.glob("lists/*/*.m3u"))
    assert text.count("Dawn.flac") > 1.5 * text.count("Night.flac")


def test_a_mix_is_named_from_its_tags():
    tracks = [Track(0, 0, 0, artist=name, genre="Trip Hop", year=1994) for name in "AABBC"]
    assert mixes.name_of(tracks) == "1990s Trip Hop with A and B"
    assert mixes.name_of([Track(0, 0, 0)]) == "Mix"
    assert mixes.ranks(np.array([5, np.nan, 1, 3, 3])).tolist() == [0.75, 0, -0.75, 0, 0]
