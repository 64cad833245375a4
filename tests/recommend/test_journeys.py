"""Journeys, flow order, lengths, outliers, appending, albums and artists."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from beetsplug.soundalike.model.space import distances, unit
from beetsplug.soundalike.names.titles import work_key
from beetsplug.soundalike.recommend import journeys
from beetsplug.soundalike.recommend.flow import in_flow

from support.arrays import SEEDS, tracks_for
from support.client import track_ids
from support.playlists import read_playlist

FOG = "Fog Machines/0{} {}.flac"


def travel(sound, size, tracks=None):
    tracks = tracks or tracks_for(sound)
    route = journeys.Route(tracks[0], tracks[-1], size, 0.3)
    path = journeys.journey(sound, np.arange(len(sound)), lambda r: [tracks[i] for i in r], route)
    return [track.row for track in path]


@given(SEEDS, st.integers(2, 30), st.integers(0, 30), st.sampled_from([0, 0.01, 1]))
def test_a_journey_has_exactly_its_size_even_between_islands(seed, size, spare, noise):
    rng = np.random.default_rng(seed)
    islands = np.eye(4)[np.sort(rng.integers(4, size=size + spare))]
    rows = travel(unit(islands + noise * rng.normal(size=islands.shape)), size)
    assert (len(rows), len(set(rows)), rows[0], rows[-1]) == (size, size, 0, size + spare - 1)


def test_a_journey_follows_the_music_where_no_straight_line_does():
    """The tracks lie on an arc whose ends are nearer each other across its gap."""
    angles = np.linspace(0, 1.5 * np.pi, 3000)
    shuffled = np.r_[0, np.random.default_rng(0).permutation(np.arange(1, 2999)), 2999]
    rows = travel(unit(np.c_[np.cos(angles), np.sin(angles)])[shuffled], 12)
    assert np.allclose(np.diff(angles[shuffled][rows]), 1.5 * np.pi / 11, atol=0.1)


def test_a_journey_has_no_two_versions_of_a_song():
    sound = unit(np.random.default_rng(0).normal(size=(40, 3)))
    tracks = [
        t._replace(artist="A", title=f"Song {'abcdefgh'[t.row % 8]}") for t in tracks_for(sound)
    ]
    assert len({row % 8 for row in travel(sound, 6, tracks)}) == 6


@given(SEEDS, st.integers(1, 7))
def test_flow_is_within_5_percent_of_the_best_order(seed, size):
    sound = unit(np.random.default_rng(seed).normal(size=(size, 5)))
    jumps, orders = distances(sound), np.array(list(itertools.permutations(range(size))))
    order = in_flow(sound, tracks_for(sound))
    assert sorted(order) == list(range(size))
    assert (
        jumps[order[:-1], order[1:]].sum()
        <= 1.05 * jumps[orders[:, :-1], orders[:, 1:]].sum(1).min()
    )


@given(SEEDS)
def test_flow_keeps_artists_apart_and_movements_together(seed):
    rng = np.random.default_rng(seed)
    sound = unit(np.eye(4)[np.arange(15) % 4] + 0.1 * rng.normal(size=(15, 4)))
    tracks = [t._replace(artist=f"Band {t.row % 4}") for t in tracks_for(sound)]
    for row, number in (13, 1), (0, 2), (6, 3):
        title = f"Suite in C: {'I' * number}. Air"
        tracks[row] = tracks[row]._replace(artist="B", album="Suites", title=title, position=number)
    order = in_flow(sound, tracks)
    assert order[order.index(13) :][:3] == [13, 0, 6]
    assert sum(tracks[a].artist == tracks[b].artist for a, b in itertools.pairwise(order)) == 2


@pytest.mark.parametrize(
    ("work", "title", "key"),
    [
        ("", "Symphony No. 5 in C minor, Op. 67: II. Andante", "symphony no 5 in c minor op 67"),
        ("Symphony No. 5: IV. Allegro", "Allegro", "symphony no 5"),
        ("Messiah", "Hallelujah", "messiah"),
        ("", "Oxygène (Part 4)", "oxygene"),
        ("", "Suite - 2. Air", "suite"),
        ("", "Artist - I Want You", ""),
        ("", "Counterpart 2", ""),
        ("", "Song - 2011 Remaster", ""),
    ],
)
def test_what_makes_a_work(work, title, key):
    assert work_key(work, title) == key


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


def test_a_time_counts_the_set_too(analysed):
    assert len(analysed.ids("completeset", "Fog Machines", "-t", 8)) == 11
    assert len(analysed.ids("completeset", "Fog Machines", "-t", 8, "-n", 3)) == 3
    short = analysed.run("completeset", "Fog Machines", "-t", 60, "--from", "Slow Tides").stderr
    assert "Only 4 more tracks, of 2 minutes in all, could be found." in short
    assert "more than 2 minutes" in analysed.error("completeset", "Fog Machines", "-t", 1)


def test_flow_orders_the_results_the_file_or_the_set_alone(beets):
    arguments = "completeset", "Fog Machines", "--order", "flow"
    assert sorted(beets.ids(*arguments)) == sorted(beets.ids(*arguments[:2]))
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


def test_similar_albums_and_artists(beets):
    albums = beets.json("similar", "-a", "Low Passes", "-n", 2, "-o", "a.m3u")
    assert {album["artist"] for album in albums} == {"Drum Machines", "Strobe Lights"}
    assert len(read_playlist(beets.home / "a.m3u")) == 8
    assert beets.ids("similar", "-a", "Low Passes", "-n", 2) == [album["id"] for album in albums]
    artists = beets.run("similar", "--artists", "id:1", "-n", 99).stdout.splitlines()
    assert (len(set(artists)), "Drum Machines" in artists) == (11, False)
    assert artists[0] in {"Low Passes", "Strobe Lights"}
    assert "no album matches" in beets.error("similar", "-a", "nonesuch")


def test_the_same_through_the_api(server, beets):
    def ids(answer):
        return track_ids(answer["playlist"])

    playlist = server.post("playlists", name="Mix", ids=[1, 33, 34, 35])
    assert server.get("playlists/1/outliers") == {"keys": [1]}
    bridged = server.post("playlists/1/bridge", key=1, count=4)
    assert (len(set(ids(bridged))), ids(bridged)[0], ids(bridged)[5]) == (8, 1, 33)
    server.post("playlists/1/bridge", 400, key=4)
    flowing = server.post("playlists/1/flow")
    assert ids(flowing) != ids(bridged)
    assert ids(server.edit(playlist, **flowing["undo"])) == ids(bridged)

    added = beets.ids("completeset", "--playlist", "Mix", "--append", "-n", 2)
    assert ids({"playlist": server.get("playlists/1")})[8:] == added
    albums = server.get("albums/similar", album=1)["albums"]
    assert [album["id"] for album in albums] == beets.ids("similar", "-a", "id:1")
    artists = server.get("artists/similar", artist="Drum Machines", count=2)["artists"]
    assert {artist["name"] for artist in artists} == {"Low Passes", "Strobe Lights"}
