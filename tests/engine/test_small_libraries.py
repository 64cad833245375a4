"""Libraries that are tiny or all alike, through the commands and the page's server."""

import re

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


def test_the_smallest_libraries(empty):
    assert "beet import" in empty.error("soundalike", "analyze")
    empty.add("1.flac", song("Extra Lives", 1))
    assert "run `beet soundalike analyze`" in empty.error("similar", "id:1")
    empty.analyze()
    assert "analyse more music" in empty.run("similar", "id:1").stderr
    assert empty.json("similar", "id:1") == []
    empty.add("2.flac", song("Extra Lives", 2))
    assert empty.ids("similar", "id:2") == [1]
