"""`beet completeset`, as users run it."""

import itertools

from support.demo import ANY_MATCH, CHIPTUNE, artists
from support.playlists import read_playlist

FOG = "Fog Machines/0{} {}.flac"


def test_a_time_counts_the_set_too(analysed):
    assert len(analysed.ids("completeset", "Fog Machines", "-t", 8, *ANY_MATCH)) == 11
    assert len(analysed.ids("completeset", "Fog Machines", "-t", 8, "-n", 3)) == 3
    short = analysed.run("completeset", "Fog Machines", "-t", 60, "--from", "Slow Tides").stderr
    assert "Only 4 more tracks, of 2 minutes in all, could be found." in short
    assert "more than 2 minutes" in analysed.error("completeset", "Fog Machines", "-t", 1)


def test_flow_orders_the_results_the_file_or_the_set_alone(beets):
    arguments = "completeset", "Fog Machines", *ANY_MATCH, "--order", "flow"
    assert sorted(beets.ids(*arguments)) == sorted(beets.ids(*arguments[:-2]))
    printed = [one["path"] for one in beets.json(*arguments, "-o", "a.m3u")]
    entries = read_playlist(beets.home / "a.m3u")
    assert [str(beets.home / e.location) for e in entries if e.suggested] == printed
    artists = [entry.label.split(" - ")[0] for entry in entries]
    assert (len(artists), any(a == b for a, b in itertools.pairwise(artists))) == (14, False)
    assert sorted(beets.ids("completeset", "id:1..8", "-n", 0, "--order", "flow")) == [*range(1, 9)]


def test_outliers(beets):
    strays = beets.ids("ls", "Strobe Lights", "Dawn")
    query = "genres:ambient", ",", f"id:{strays[0]}"
    assert beets.ids("completeset", *query, "--outliers")[:1] == strays
    assert len(beets.ids("completeset", *query, "--outliers", "-n", 99)) == 13
    assert "not go with --from" in beets.error("completeset", "fog", "--outliers", "--from", "a")
    assert "3 or more" in beets.error("completeset", "id:1..2", "--outliers")


def test_append(beets):
    path = beets.home / "mine.m3u"
    lines = ["#EXTM3U", "# Café", "/srv/" + FOG.format(1, "Dawn"), "gone.mp3", ""]
    path.write_bytes(old := "\r\n".join(lines).encode("cp1252"))
    arguments = "completeset", "--playlist", path, "--append", "-n", 3
    first = beets.ids(*arguments, "--pretend")
    assert path.read_bytes() == old
    assert beets.ids(*arguments) == first
    assert path.read_bytes().startswith(old)
    assert [backup.read_bytes() for backup in beets.home.glob(".soundalike-backups/*")] == [old]
    assert not set(beets.ids(*arguments)) & set(first)
    added = read_playlist(path)[2:]
    assert [e.suggested and e.location.startswith("/srv/") for e in added] == [True] * 6

    (beets.home / "a.pls").write_text("[playlist]\nFile1=" + FOG.format(1, "Dawn"))
    assert "M3U files only" in beets.error("completeset", "--playlist", "a.pls", "--append")
    assert "needs --playlist" in beets.error("completeset", "id:1", "--append")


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


def test_unlike_steers_away_from_more_than_its_own_tracks(analysed):
    both = ["completeset", "artist:Extra Lives", ",", "artist:Low Passes", "--variety", 0, "-n", 4]
    assert not CHIPTUNE & set(artists(analysed.json(*both, "--unlike", "artist:Square")))
    assert set(artists(analysed.json(*both, "--unlike", "artist:Drum"))) <= CHIPTUNE
