"""The map and its regions, as the library changes."""

import numpy as np

from beetsplug.soundalike.audio.traits import WORDS
from beetsplug.soundalike.engine.atlas import Plan, Tally, _named

from support.audio import song
from support.waiting import wait_for


def places(drawn):
    names = [drawn["regions"][region]["label"] for region in drawn["region"]]
    return dict(zip(drawn["ids"], zip(drawn["x"], drawn["y"], names, strict=True), strict=True))


def test_small_changes_move_and_rename_nothing_but_a_name_must_stay_true(server, beets):
    def when(condition):
        return wait_for(lambda: condition(now := places(server.finished("map"))) and now)

    before = when(len)
    new = beets.add("new.flac", song("Fog Machines"), title="New")
    beets.run("remove", "-f", "id:1..1", ",", "id:30..30")
    beets.analyze()
    after = when(lambda now: new in now and 1 not in now)
    assert after.keys() == before.keys() - {1, 30} | {new}
    assert {i: before[i] for i in after if i != new}.items() <= after.items()

    tagged = {name for *_, name in after.values()} - set(map(str.capitalize, WORDS))
    beets.run("modify", "-yWM", "id:1..", "genres!", "artist=Other $artist", "album=Other $album")
    true = ("Other", *map(str.capitalize, WORDS))
    when(lambda now: all(name.startswith(true) and name not in tagged for *_, name in now.values()))

    beets.run("remove", "-f", "id:..24")
    beets.analyze()
    fewer = when(lambda now: 24 not in now)
    assert all(fewer[i][:2] != after[i][:2] for i in fewer)


def test_two_artists_name_only_one_region():
    unnamed = Plan(None, None, None, None, np.full(2, ""), np.zeros(2))
    tallies = [Tally({a: 0.5, b: 0.4}, {}, {"Duets": 0.3}, {}) for a, b in ("AB", "BA")]
    assert _named(unnamed, tallies).names.tolist() == ["A, B", "Duets"]


def test_the_map_keeps_albums_together_and_takes_in_new_tracks(server, beets):
    drawn = server.finished("map")
    points = np.array([drawn["x"], drawn["y"]], float).T
    distances = np.linalg.norm(points[:, None] - points, axis=2) + np.diag([np.inf] * 48)
    albums = np.array([server.get(f"tracks/{i}")["album_id"] for i in drawn["ids"]])
    assert np.mean(albums[distances.argmin(axis=1)] == albums) > 0.5  # Chance is 0.06.
    assert all(region["label"] for region in drawn["regions"])

    new = beets.add("new.flac", song("Fog Machines"), title="New")
    beets.analyze()
    wait_for(lambda: new in server.finished("map")["ids"])
