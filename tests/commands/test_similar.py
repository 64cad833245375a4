"""`beet similar`, as users run it."""

import shutil
from collections import Counter

import pytest

from support.audio import song, tag
from support.demo import ANY_MATCH, CHIPTUNE, SEED, artists
from support.playlists import read_playlist


def test_default_suggestions(analysed):
    results = analysed.json("similar", *SEED)
    assert set(artists(results[:2])) == CHIPTUNE - {"Extra Lives"}
    assert "Extra Lives" not in artists(results)
    assert set(artists(results[:8])) == CHIPTUNE - {"Extra Lives"}
    assert results == sorted(results, key=lambda result: -result["score"])
    assert results[0]["path"].startswith(str(analysed.music))
    assert results[0]["match"] > 0.5 > results[-1]["match"] >= 0.1


def test_a_list_ends_with_the_good_matches_and_says_so(analysed, server):
    told = analysed.run("similar", *SEED, "-n", 40)
    count = len(told.stdout.splitlines())
    assert 8 <= count < 24
    assert f"Good matches ran out after {count} tracks. `--min-match 0` lists" in told.stderr
    assert "ran out" in server.post("suggestions", seeds=[1], count=40)["note"]
    assert len(analysed.ids("similar", *SEED, "-n", 40, *ANY_MATCH)) == 40
    assert len(analysed.ids("similar", *SEED, "--from", "artist:Fog")) == 4
    assert "is a good match" in analysed.run("similar", *SEED, "--min-match", 1).stderr
    assert "--min-match must be from 0 to 1" in analysed.error("similar", *SEED, "--min-match", 9)


def test_tags_count_with_no_playlists(beets):
    def first_artists(*options):
        return set(artists(beets.json("similar", *SEED, "-n", 4, *options)))

    beets.run("modify", "-yWM", "artist:Extra", "genres=Game-Music")
    beets.run("modify", "-yWM", "artist:Pixel", "genres=Retro; game music")
    assert first_artists() == {"Pixel Pushers"}
    assert "Square Roots" in first_artists("--method", "sound")


def test_a_playlist_brings_in_another_genre(beets, lists):
    def first_artists():
        return set(artists(beets.json("similar", "Fog Machines", "Dawn", "-n", 5)))

    assert first_artists() == {"Slow Tides", "Sine Waves"}
    paths = beets.run("ls", "-p", "Fog Machines", "Dawn", ",", "Porch Lights").stdout
    (lists / "porch.m3u").write_text(paths)
    assert "Porch Lights" in first_artists()


@pytest.mark.parametrize("method", ["sound", "content"])
def test_the_plain_ranking_has_every_other_track(analysed, method):
    results = analysed.json("similar", *SEED, "--variety", 0, "-n", 999, "--method", method)
    assert len({result["id"] for result in results}) == 47
    assert results[0]["artist"] in CHIPTUNE
    assert all(result["score"] == result["similarity"] for result in results)


def test_filters_can_be_loosened_and_tightened(analysed):
    assert "Extra Lives" in artists(analysed.json("similar", *SEED, "--same-album"))
    assert len(set(artists(analysed.json("similar", *SEED, "--per-artist", 1, *ANY_MATCH)))) == 10
    by_content = "similar", *SEED, "--method", "content"
    usual, unlimited = (analysed.json(*by_content, *more) for more in ([], ["--per-artist", 0]))
    assert len(set(artists(usual))) > len(set(artists(unlimited)))
    plain = analysed.json("similar", *SEED, "--per-artist", 2, "--variety", 0)
    assert max(Counter(artists(plain)).values()) == 2


def test_from_takes_any_of_its_queries(analysed):
    results = analysed.json(
        "similar", *SEED, "--from", r"genres:Folk title::^D\w+k", "--from", "artist:'Fog Machines'"
    )
    assert Counter(artists(results)) == {
        "Fog Machines": 4,
        "Plucked Strings": 1,
        "Music Boxes": 1,
        "Porch Lights": 1,
    }


def test_shuffle_is_fresh_unless_seeded(analysed):
    def draw(*options):
        return tuple(analysed.ids("similar", *SEED, "--shuffle", *options))

    assert draw("--seed", 1) == draw("--seed", 1) != draw("--seed", 2)
    assert len({draw() for _ in range(3)}) > 1


def test_paths_and_limit_as_in_ls(analysed):
    expected = [result["path"] for result in analysed.json("similar", *SEED)[:3]]
    assert analysed.run("similar", *SEED, "-p", "-l", 3).stdout.splitlines() == expected


def test_copies_versions_and_fragments_are_left_out(beets):
    music = song("Extra Lives", seed=1)
    seed = beets.add("seed.flac", music, artist="Newcomers", title="Hit")
    tag(shutil.copy(beets.music / "seed.flac", beets.music / "copy.flac"), artist="X", title="Y")
    beets.run("import", "-s", beets.music / "copy.flac")
    versions = {
        seed + 1,
        beets.add("untagged.mp3", music / 2),
        beets.add("live.flac", song("Extra Lives", 2), artist="Newcomers", title="Hit (Live)"),
    }
    fragment = beets.add("intro.flac", song("Extra Lives", 3, seconds=20), title="Opening")
    beets.analyze()
    everything = ["similar", f"id:{seed}", "-n", 99, *ANY_MATCH]
    assert set(beets.ids(*everything)) == set(range(1, 49))
    assert set(beets.ids(*everything, "--versions")) == set(range(1, 49)) | versions
    assert versions | {fragment} < set(beets.ids(*everything, "--variety", 0))


@pytest.mark.parametrize(("setting", "field"), [("composer", "composers"), ("school", "school")])
def test_variety_can_count_another_field(beets, setting, field):
    beets.run("modify", "-yWM", "genres:Chiptune", f"{field}=One")
    beets.configure(variety_field=setting)
    results = beets.json("similar", *SEED, "--per-artist", 1, *ANY_MATCH)
    assert sum(artist in CHIPTUNE for artist in artists(results)) == 1
    assert len(results) == 10


def test_the_similarity_field_is_that_of_the_query(analysed):
    shown = analysed.run("similar", "id:1", "-n", 4, "-f", "$similarity").stdout
    assert shown.split() == ["1.000", "0.750", "0.500", "0.250"]


def test_similar_albums_and_artists(beets):
    albums = beets.json("similar", "-a", "Low Passes", "-n", 2, "-o", "a.m3u")
    assert {album["artist"] for album in albums} == {"Drum Machines", "Strobe Lights"}
    assert len(read_playlist(beets.home / "a.m3u")) == 8
    assert beets.ids("similar", "-a", "Low Passes", "-n", 2) == [album["id"] for album in albums]
    artists = beets.run("similar", "--artists", "id:1", "-n", 99).stdout.splitlines()
    assert (len(set(artists)), "Drum Machines" in artists) == (11, False)
    assert artists[0] in {"Low Passes", "Strobe Lights"}
    assert "no album matches" in beets.error("similar", "-a", "nonesuch")
