"""`beet similar` and `beet completeset`, as users run them."""

import shutil
from collections import Counter

import pytest

from support.audio import song, tag
from support.demo import CHIPTUNE, SEED, artists


def test_default_suggestions(analysed):
    results = analysed.json("similar", *SEED)
    assert len(results) == 10
    assert set(artists(results[:2])) == CHIPTUNE - {"Extra Lives"}
    assert "Extra Lives" not in artists(results)
    assert len(set(artists(results))) >= 8
    assert results == sorted(results, key=lambda result: -result["score"])
    assert results[0]["path"].startswith(str(analysed.music))
    assert results == analysed.json("similar", *SEED, "--method", "sound")


@pytest.mark.parametrize("method", ["sound", "content"])
def test_the_plain_ranking_has_every_other_track(analysed, method):
    results = analysed.json("similar", *SEED, "--variety", 0, "-n", 999, "--method", method)
    assert len({result["id"] for result in results}) == 47
    assert results[0]["artist"] in CHIPTUNE
    assert all(result["score"] == result["similarity"] for result in results)


def test_filters_can_be_loosened_and_tightened(analysed):
    assert "Extra Lives" in artists(analysed.json("similar", *SEED, "--same-album"))
    assert len(set(artists(analysed.json("similar", *SEED, "--per-artist", 1)))) == 10
    assert len(set(artists(analysed.json("similar", *SEED, "--per-artist", 0)))) < 8
    plain = analysed.json("similar", *SEED, "--per-artist", 2, "--variety", 0)
    assert max(Counter(artists(plain)).values()) == 2


def test_several_seeds_are_named_and_never_suggested(analysed):
    done = analysed.run("extend", "artist:Extra Lives", "track:1..3", "-f", "$artist/$title")
    assert "3 seeds:\n  Extra Lives - Dawn\n  Extra Lives - Noon" in done.stderr
    assert [line for line in done.stdout.splitlines() if "Extra" in line] == ["Extra Lives/Night"]


def test_a_set_with_two_moods_gets_both(analysed):
    genres = analysed.run(
        "completeset", "artist:Extra Lives", ",", "artist:Low Passes", "-n", 4, "-f", "$genres"
    )
    assert set(genres.stdout.split()) == {"Chiptune", "Techno"}


def test_each_way_to_combine_scores_differently(analysed):
    best = {
        analysed.json("completeset", "title:Dawn", "--combine", how)[0]["score"]
        for how in ("min", "median", "mean", "soft")
    }
    assert len(best) == 4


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


def test_unlike_steers_away_from_more_than_its_own_tracks(analysed):
    both = ["completeset", "artist:Extra Lives", ",", "artist:Low Passes", "--variety", 0, "-n", 4]
    assert not CHIPTUNE & set(artists(analysed.json(*both, "--unlike", "artist:Square")))
    assert set(artists(analysed.json(*both, "--unlike", "artist:Drum"))) <= CHIPTUNE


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
    everything = ["similar", f"id:{seed}", "-n", 99]
    assert set(beets.ids(*everything)) == set(range(1, 49))
    assert set(beets.ids(*everything, "--versions")) == set(range(1, 49)) | versions
    assert versions | {fragment} < set(beets.ids(*everything, "--variety", 0))


@pytest.mark.parametrize(("setting", "field"), [("composer", "composers"), ("school", "school")])
def test_variety_can_count_another_field(beets, setting, field):
    beets.run("modify", "-yWM", "genres:Chiptune", f"{field}=One")
    beets.configure(variety_field=setting)
    results = beets.json("similar", *SEED, "--per-artist", 1)
    assert sum(artist in CHIPTUNE for artist in artists(results)) == 1
    assert len(results) == 10


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["similar"], "give a query"),
        (["similar", ""], "give a query"),
        (["completeset"], "either a query or --playlist"),
        (["similar", "nonesuch"], "no track matches nonesuch"),
        (["similar", "titel:Dawn"], "no track has a field named titel"),
        (["similar", "Fog Machines - Dåwn"], "(Fog Machines - Dawn)?"),
        (["completeset", "run.m3u"], "use `beet completeset --playlist`"),
        (["soundalike", "similar"], "`beet similar`"),
        (["completeset", "--playlist", "a\nb\x1b[2J"], "named a b [2J"),
        (["similar", "id:x"], "invalid query"),
        (["similar", "id:1", "--from", "title:Don't"], "no track matches"),
        (["similar", "id:1", "--from", "id:2", "-o", "a.m3u"], "try a variety of 0"),
        (["completeset", "--playlist", "~nobody-here/a.m3u"], "no file and no saved"),
        (["similar", "id:1", "--unlike", "id:1"], "include every seed"),
        (["similar", "id:1", "-n", 0], "-n must be 1 or more"),
        (["similar", "id:1", "--variety", "nan"], "from 0 to 1"),
        (["similar", "id:1", "--method", "x"], "one of blend, sound, dwa"),
        (["similar", "id:1", "--combine", "x"], "one of min, median, mean"),
        (["soundalike"], "analyze, learn, status"),
        (["soundalike", "analyze", "-j", 0], "--jobs must be"),
    ],
)
def test_mistakes_get_one_line_with_the_cure(analysed, arguments, message):
    assert message in analysed.error(*arguments)


@pytest.mark.parametrize(
    "setting",
    [
        {"variety": 2},
        {"excerpts": "all"},
        {"jobs": "many"},
        {"variety_field": "typo"},
        {"prefix": 1},
        {"auto": "often"},
    ],
)
def test_a_bad_setting_is_named(beets, setting):
    beets.configure(**setting)
    assert f"soundalike.{next(iter(setting))}" in beets.error("similar", "id:1")


def test_the_smallest_libraries(empty):
    assert "beet import" in empty.error("soundalike", "analyze")
    empty.add("1.flac", song("Extra Lives", 1))
    assert "run `beet soundalike analyze`" in empty.error("similar", "id:1")
    empty.analyze()
    assert "analyse more music" in empty.run("similar", "id:1").stderr
    assert empty.json("similar", "id:1") == []
    empty.add("2.flac", song("Extra Lives", 2))
    assert empty.ids("similar", "id:2") == [1]


def test_queries_and_other_commands_load_nothing_heavy(analysed, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")

    def loaded(*arguments):
        _, imports = analysed.start(*arguments).communicate()
        return {line.split("|")[-1].strip() for line in imports.splitlines()}

    query = loaded("similar", "id:1")
    assert "beetsplug.soundalike.library.suggestions" in query
    assert not query & {"av", "scipy", "pywt", "pebble", "soundfile", "tqdm", "ot", "faiss"}
    assert "beetsplug.soundalike.library" not in loaded("ls", "id:1")


def test_the_similarity_field_is_that_of_the_query(analysed):
    shown = analysed.run("similar", "id:1", "-n", 4, "-f", "$similarity").stdout
    assert shown.split() == ["1.000", "0.750", "0.500", "0.250"]
