"""What is suggested and why, alike in the commands and on the page."""

import os

import numpy as np
import pytest
import soundfile

from beetsplug.soundalike.recommend.methods import METHODS

from support.audio import RATE, encode, song
from support.demo import FAR_FILE, SEED, SEED_FILE
from support.playlists import read_playlist, write_list


def test_missing_files_are_not_suggested(server, beets):
    best = server.suggested(seeds=[1])[:3]
    for path in beets.run("ls", "-p", f"id::^({'|'.join(map(str, best))})$").stdout.splitlines():
        os.remove(path)
    for found in server.suggested(seeds=[1]), beets.ids("completeset", "id:1"):
        assert len(found) == 10
        assert not {*found} & {*best}
    assert server.get(f"tracks/{best[0]}")["missing"]
    beets.run("similar", "-a", "id:1", "-n", 12, "-o", "lists/albums.m3u")
    beets.run("soundalike", "mixes", "-n", 9, "--seed", 0)
    for path in (beets.home / "lists").rglob("*.m3u"):
        assert all((path.parent / entry.location).exists() for entry in read_playlist(path))


def test_a_retag_is_noticed(beets):
    by_artist = ["similar", *SEED, "--method", "artist", "--variety", 0]
    assert len(beets.ids(*by_artist)) == 3
    beets.run("modify", "-yWM", "artist:Fog", "title:Dusk", "artist=Extra Lives")
    assert len(beets.ids(*by_artist)) == 4


@pytest.mark.parametrize("method", METHODS)
def test_every_method_answers_and_explains(beets, lists, method):
    write_list(lists / "a.m3u", SEED_FILE, FAR_FILE)
    results = beets.json(
        "completeset",
        *SEED,
        ",",
        "artist:Drum",
        "title:Dawn",
        "--unlike",
        "id:48",
        "--method",
        method,
        "--explain",
    )
    assert len({r["id"] for r in results}) == {"artist": 6, "cooccurrence": 1}.get(method, 10)
    assert {r["seed"] for r in results} <= {"Extra Lives - Dawn", "Drum Machines - Dawn"}
    assert all(r["reasons"] and r["id"] != r["seed_id"] for r in results)
    for result in results:
        if result["artist"] in {"Extra Lives", "Drum Machines"} and method != "dwa":
            assert result["seed"].startswith(result["artist"])


def test_explanations_name_what_ranked_a_track(beets, lists):
    write_list(lists / "a.m3u", SEED_FILE, FAR_FILE)
    write_list(lists / "b.m3u", SEED_FILE, FAR_FILE, "Slow Tides/01 Dawn.flac")
    lines = beets.run(
        "similar", *SEED, "--explain", "-n", 44, "--min-match", 0, "-f", "$artist/$title"
    ).stdout.splitlines()
    why = dict(zip(lines[::2], lines[1::2], strict=True))
    assert why["Fog Machines/Dusk"].startswith(
        "    closest to Extra Lives - Dawn: in two of your playlists together"
    )
    assert ": both " in why["Square Roots/Dawn"]
    assert "playlist" not in why["Square Roots/Dawn"]


def test_a_model_of_the_set_is_decoded_from_the_seeds(beets):
    model = ["completeset", "artist:Fog", "--method", "emd", "--combine", "model"]
    seeds = [soundfile.read(path)[0] for path in beets.music.glob("Fog Machines/*.flac")]
    medley = beets.add("medley.flac", np.concatenate([seed[: 8 * RATE] for seed in seeds]))
    beets.analyze()
    assert beets.ids(*model, "-n", 1) == [medley]
    assert "one of min, median, mean, soft" in beets.error("similar", "id:1", "--combine", "model")
    os.remove(beets.music / FAR_FILE)
    assert "03 Dusk.flac: No such file" in beets.error(*model)


def test_a_compilation_does_not_fill_the_list(tagged_server):
    compilation = {21, 22, 23, 24, 45, 46, 47, 48}
    found = tagged_server.suggested(seeds=[4], method="content")
    assert len(compilation.intersection(found)) == 3
    assert set(tagged_server.suggested(seeds=[4], filter="album:Warehouse")) == compilation


def test_versions_are_left_out_and_namesakes_are_not(tagged_server):
    assert tagged_server.suggested(seeds=[5], filter="id:5..8") == []
    assert sorted(tagged_server.suggested(seeds=[33], filter="id:33..36")) == [34, 35, 36]


def test_speech_and_whole_discs_are_offered_only_for_their_own_kind(tagged, tagged_server):
    odd = {17, 18, 19, 20}
    assert not odd & set(tagged_server.suggested(seeds=[1], count=99, min_match=0))
    assert odd & set(tagged_server.suggested(seeds=[17], count=99)) == {18}
    assert odd & set(tagged_server.suggested(seeds=[20], count=99)) == {19}
    assert odd <= set(tagged_server.suggested(seeds=[1], count=99, variety=0))
    journey = ["journey", "--start", "id:1", "--end", "id:5", "--from", "id:17..21"]
    assert "too few tracks" in tagged.error(*journey, "-n", 4)


def test_a_dismissed_song_does_not_return_as_its_copy(beets):
    music = song("Extra Lives", seed=1)
    first, copy = (beets.add(name, music) for name in ("a.flac", "b.mp3"))
    beets.analyze()
    found = beets.ids("similar", "id:5", "--unlike", f"id:{first}", "--variety", 0, "-n", 99)
    assert (len(found), copy in found) == (47, False)


@pytest.mark.parametrize(
    "tags",
    [
        {"title": "Allegro", "artist": "Mozart"},
        {"artist": "Various Artists", "albumartist": "Various Artists"},
        {},
    ],
)
def test_common_or_missing_tags_do_not_make_one_song_or_one_artist(beets, tags):
    (folder := beets.music / "new").mkdir()
    for i in range(10):
        encode(folder / f"{i}.flac", song("Music Boxes", 500 + i), **tags)
    beets.configure(auto=True)
    beets.run("import", "-s", folder)
    others = set(range(50, 59))
    limit = [] if tags.get("artist") == "Mozart" else ["--per-artist", 1]
    assert set(beets.ids("similar", "id:49", "--from", "id:49..", *limit)) == others
    with beets.serving() as server:
        assert set(server.suggested(seeds=[49], filter="id:49..")) == others


def test_the_command_and_the_page_agree(server, beets):
    playlist = server.post("playlists", name="Mix", ids=[1, 22])
    first = server.suggested(playlist=1)
    server.edit(playlist, "dismiss", ids=first[:1])
    second = server.suggested(playlist=1)
    assert first[0] not in second
    # Sound alone, as bare seeds would have the playlist itself for evidence once it is learned.
    by_seeds = server.suggested(seeds=[1, 22], unlike=first[:1], method="sound")
    assert by_seeds == server.suggested(playlist=1, method="sound")
    assert second == beets.ids("completeset", "--playlist", "mix")
    server.edit(playlist, "remove", keys=[server.get("playlists/1")["dismissed"][0]["key"]])
    assert server.suggested(playlist=1) == first

    filtered = server.post("suggestions", playlist=1, filter="artist:fog", method="emd")
    assert {one["track"]["artist"] for one in filtered["suggestions"]} == {"Fog Machines"}
    assert all(one["reasons"] and one["seed"]["id"] in {1, 22} for one in filtered["suggestions"])
    assert (
        "no track matches the filter"
        in server.post("suggestions", playlist=1, filter="zzz")["note"]
    )


def test_a_radio_plays_everything_once(server):
    heard = [1]
    while more := server.suggested(seeds=heard[-3:], heard=heard, shuffle=len(heard), min_match=0):
        heard += more
    assert sorted(heard) == list(range(1, 49))


def test_completing_to_a_time_passes_over_what_is_too_long(server, beets):
    beets.sql("UPDATE items SET length = 3600 WHERE id IN (2, 3, 4)")
    server.post("playlists", ids=[1])
    filled = server.post("playlists/1/complete", minutes=10, min_match=0)
    assert abs(filled["playlist"]["length"] - 600) <= 16
    assert "could be found" in server.post("playlists/1/complete", tracks=100, min_match=0)["note"]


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
        found = server.post("suggestions", seeds=[1], count=99, min_match=0)["suggestions"]
        assert len(found) == 39
        assert not set(server.finished("map")["ids"]) & barred
    beets.configure(exclude="year:x")
    assert "soundalike.exclude" in beets.error("similar", "id:1")
