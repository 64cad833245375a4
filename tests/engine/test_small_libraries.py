"""Libraries that are tiny, alike or oddly tagged, through the commands and the page's server."""

import re
import shutil

import pytest

from beetsplug.soundalike.recommend.methods import METHODS

from support.audio import encode, song

# With the fewest distinct tracks that each needs, and what it says of fewer.
COMMANDS = (
    (("completeset", "id:1", "--explain", "--order", "flow"), 2, "No suggestions: "),
    (("completeset", "id:1..", "--outliers"), 3, "3 or more analysed tracks"),
    (("similar", "id:1", "--artists"), 2, "No suggestions: "),
    (("journey", "--start", "id:1", "--end", "id:1..", "-n", 3), 3, "choose two|ask for fewer"),
    (("soundalike", "learn"), 1, ""),
    (("soundalike", "mixes"), 5, "analyse more music"),
    (("soundalike", "evaluate"), 1, ""),
    (("soundalike", "tag", "genre"), 99, "set genres on 10 or more"),
)


@pytest.mark.parametrize(("count", "identical"), [(1, False), (2, False), (10, False), (6, True)])
def test_every_feature_answers_or_says_what_to_do(empty, count, identical):
    for i in range(count):
        samples = song("Extra Lives", 0 if identical else i)
        encode(empty.music / f"{i}.flac", samples, artist=f"Artist {i}", title=f"Title {i}")
    empty.configure(auto=True, playlists="lists")
    empty.run("import", "-s", empty.music)

    for command, fewest, cure in COMMANDS:
        out, errors = empty.start(*command).communicate(timeout=120)
        assert not re.search(r"Traceback|Warning|\bnan\b", out + errors), errors
        if (1 if identical else count) >= fewest:
            assert out, errors
        else:
            assert re.search(cure, errors.splitlines()[-1]), command
    with empty.serving() as server:
        assert len(server.finished("map")["ids"]) == count
        for method in METHODS.keys() - {"artist", "cooccurrence"}:
            answer = server.post("suggestions", seeds=[1], method=method, variety=0)
            assert len(answer["suggestions"]) == count - 1, method
        by_default = server.post("suggestions", seeds=[1])
        assert len(by_default["suggestions"]) == (0 if identical else count - 1)
        assert by_default["suggestions"] or by_default["note"]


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


def test_the_playlist_folder_is_made_on_first_use_but_not_in_place_of_an_unmounted_one(beets):
    beets.configure(playlists="lists")
    assert "lists/Soundalike Mixes" in beets.run("soundalike", "mixes").stdout
    assert "only this plugin's suggestions: left out" in beets.status()
    shutil.rmtree(beets.home / "lists")
    assert "mount its drive" in beets.error("soundalike", "mixes")
    assert not (beets.home / "lists").exists()


def test_a_heading_with_no_settings_and_an_exclusion_with_no_match(beets):
    beets.configure(exclude="gnere:audiobook")
    assert "soundalike.exclude: no track matches gnere:audiobook" in beets.status()
    (beets.home / "config.yaml").write_text(
        f"plugins: soundalike\ndirectory: {beets.music}\nsoundalike:\nplaylist:\n"
    )
    assert len(beets.ids("similar", "id:1")) == 10
