"""`beet mix`, and the listening that shapes it."""

import time

import pytest

from support.demo import ANY_MATCH
from support.playlists import read_playlist

LAST_YEAR = int(time.time()) - 365 * 86_400


def scrobble(beets, ids, start=LAST_YEAR):
    names = [beets.sql("SELECT artist, title FROM items WHERE id = ?", i)[0] for i in ids]
    rows = (f"{artist},{title},{start + 60 * n}\n" for n, (artist, title) in enumerate(names))
    (beets.home / "heard.csv").write_text("".join(rows))
    beets.configure(history="heard.csv")


def test_a_mix_is_coherent_and_new_each_time_unless_seeded(analysed):
    assert len(set(analysed.run("mix", "-n", 8, "-f", "$genres").stdout.split())) == 1
    assert analysed.ids("mix", "--seed", 3) == analysed.ids("mix", "--seed", 3)
    assert len({frozenset(analysed.ids("mix", "-n", 6)) for _ in range(3)}) > 1
    assert len(analysed.ids("mix")) == 25


def test_a_mix_takes_a_query_a_length_and_a_shape(beets):
    beets.sql("INSERT INTO item_attributes SELECT NULL, id, 'energy', id / 100.0 FROM items")
    told = beets.run("mix", "id:1..20", "-t", 5, "--shape", "fall", "-o", "a.m3u", "-f", "$id")
    ids = list(map(int, told.stdout.split()))
    assert (ids[0] > ids[4] > ids[-1], max(ids) <= 20) == (True, True)
    assert f": {len(ids)} tracks, 5 minutes." in told.stderr
    assert [entry.suggested for entry in read_playlist(beets.home / "a.m3u")] == [True] * len(ids)
    assert sorted(beets.ids("mix", "id:1..3", "--order", "dj")) == [1, 2, 3]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--shape up", "--shape must be one of rise, fall, peak"),
        ("--familiar 2", "--familiar must be from 0 to 1"),
        ("-n 0", "-n must be from 1 to 500"),
        ("-t 0", "-t must be from 1 to"),
        ("--order bpm", "--order must be one of"),
        ("zzz", "no track matches zzz"),
        ("id:1 --from id:2", "no track is left"),
    ],
)
def test_a_mistake_is_named(analysed, arguments, message):
    assert message in analysed.error("mix", *arguments.split())


def test_a_mix_leans_to_what_is_played_and_brings_the_unheard(beets):
    folk = beets.ids("ls", "genres:Folk")
    scrobble(beets, (heard := folk[:3] + folk[4:7] + folk[8:10]) * 3)
    for seed in range(3):
        mix = beets.ids("mix", "-n", 8, "--seed", seed)
        assert (set(mix) <= set(folk), len(set(mix) - set(heard))) == (True, 2)
    assert set(beets.ids("mix", "-n", 8, "--familiar", 1)) == set(heard)
    assert set(beets.ids("mix", "-n", 4, "--familiar", 0)) == set(folk) - set(heard)


def test_what_was_just_played_or_is_skipped_rests(beets):
    techno = beets.ids("ls", "genres:Techno")
    beets.run("modify", "-yWM", "genres:Techno", "play_count=5")
    scrobble(beets, techno[:3], start=int(time.time()) - 600)
    beets.run("modify", "-yWM", f"id:{techno[4]}", "skip_count=30")
    for seed in range(3):
        mix = beets.ids("mix", "genres:Techno", "-n", 6, "--seed", seed)
        assert not set(mix) & {*techno[:3], techno[4]}


@pytest.mark.parametrize(("lowest", "best"), [(1, 5), (0.1, 0.9), (20, 100)])
def test_the_lowest_rated_is_suggested_only_when_asked_for(beets, lowest, best):
    beets.run("modify", "-yWM", "id:2", f"rating={lowest}")
    beets.run("modify", "-yWM", "id:3", f"rating={best}")
    for command in ["completeset", "id:1", *ANY_MATCH], ["mix"], ["mix", "id:1..4"]:
        assert {2, 3} & set(beets.ids(*command, "-n", 99)) == {3}
    assert beets.ids("mix", "id:2") == beets.ids("completeset", "id:1", "--from", "id:2") == [2]
    assert beets.ids("similar", "id:2")


def test_the_pages_record_shapes_the_radio_and_can_be_cleared(server, beets):
    usual = server.suggested(seeds=[1], listening=True)
    server.post("listens", id=usual[0], event="played")
    for _ in range(5):
        server.post("listens", id=usual[1], event="skipped")
    server.post("listens", id=usual[3], event="liked")
    now = server.suggested(seeds=[1], listening=True)
    assert not set(usual[:2]) & set(now[:2])
    assert server.suggested(seeds=[1]) == usual
    assert server.get(f"tracks/{usual[3]}")["liked"]
    assert usual[3] in [track["id"] for track in server.post("mix", count=3)["tracks"]]
    assert "event must be one of" in server.post("listens", 400, id=1, event="hummed")["error"]
    server.post("listens", 404, id=999, event="played")

    beets.run("soundalike", "forget", answer="n\n")
    assert "record of 3 tracks" in beets.run("soundalike", "forget", "-y").stderr
    assert not server.get(f"tracks/{usual[3]}")["liked"]


def test_with_recording_off_only_likes_are_kept(beets):
    beets.configure(record_listens=False)
    with beets.serving() as server:
        for track, event in (1, "played"), (2, "skipped"), (3, "liked"):
            server.post("listens", id=track, event=event)
    assert beets.sql("SELECT plays, skips, rating FROM soundalike_plays") == [(0, 0, 1)]


def test_a_time_works_on_similar_and_journey(analysed):
    for command in ["similar", "id:1"], ["journey", "--start", "id:1", "--end", "id:9"]:
        assert sum(one["length"] for one in analysed.json(*command, "-t", 4)) == pytest.approx(
            240, abs=32
        )
