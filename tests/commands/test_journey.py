"""`beet journey`."""

from support.playlists import read_playlist


def test_the_journey_command(beets):
    ends = "--start", "id:1", "--end", "artist:'Sine Waves'"
    path = beets.json("journey", *ends, "-n", 7, "-o", "a.m3u")
    assert (len({one["id"] for one in path}), path[0]["id"], path[-1]["artist"]) == (
        7,
        1,
        "Sine Waves",
    )
    marks = [entry.suggested for entry in read_playlist(beets.home / "a.m3u")]
    assert marks == [False, *[True] * 5, False]
    between = beets.json("journey", *ends, "-n", 4, "--from", "genres:folk")[1:-1]
    assert {one["id"] for one in between} <= set(beets.ids("ls", "genres:folk"))
    assert "too few tracks" in beets.error("journey", *ends, "-n", 49)
    assert "the same track" in beets.error("journey", "--start", "id:1", "--end", "id:1")
    assert beets.ids("journey", "--start", "id:2..3", "--end", "id:3", "-n", 2) == [2, 3]
    assert "--end" in beets.error("journey", "--start", "id:1")
