"""The blind test."""

import json
import random
import re

from beetsplug.soundalike.evaluation.blind import CONTESTANTS, results_of
from beetsplug.soundalike.store.trials import Trial

METHODS = CONTESTANTS[:5]


def simulated(rng, rounds, odds):
    """A listener who picks by these odds, and ticks the first tracks of the list that they pick."""
    lists = {method: [10 * i + place for place in range(10)] for i, method in enumerate(METHODS)}
    picks = rng.choices(METHODS, odds, k=rounds)
    return [Trial(lists, best, frozenset(lists[best][:3])) for best in picks]


def test_a_preference_is_found_and_none_is_invented():
    rng = random.Random(0)
    keen = [results_of(simulated(rng, 60, [1, 6, 1, 1, 1])).winner for _ in range(20)]
    assert keen.count("dwa") >= 18
    assert set(keen) <= {"dwa", None}
    indifferent = [results_of(simulated(rng, 60, [1] * 5)).winner for _ in range(40)]
    assert indifferent.count(None) >= 38
    few = results_of(simulated(rng, 9, [1, 0, 0, 0, 0]))
    assert (few.winner, few.standings[0].fitting) == (None, None)
    assert few.standings[0].by_position == [9, 9, 9, *[0] * 7]
    usual = [Trial({"blend": [1], "dwa": [2]}, "blend")] * 11
    assert results_of(usual + [Trial({"blend": [1], "artist": [3]}, "artist")] * 9).winner is None
    assert results_of([]) == (0, [], None)


def test_nothing_gives_a_method_away_and_a_simulated_listener_is_recovered(server):
    """The listener wants what `content` lists, and must tell that list by its tracks."""
    places = set()
    for seed in range(1, 48, 4):
        wanted = server.suggested(
            seeds=[seed], method="content", same_album=False, min_match=0, count=10
        )
        before = server.get("blind")
        trial = server.post("blind", seed=seed)
        assert trial.keys() == {"id", "seed", "lists"}
        assert not any(re.search(f'"{method}"[^:]', json.dumps(trial)) for method in CONTESTANTS)
        assert {len(one) for one in trial["lists"]} == {10}
        assert all(t == server.get(f"tracks/{t['id']}") for one in trial["lists"] for t in one[:1])
        assert server.get("blind") == before

        places.add(best := [[t["id"] for t in one] for one in trial["lists"]].index(wanted))
        methods = server.post(f"blind/{trial['id']}", best=best, fitting=wanted)["methods"]
        assert len(set(methods)) == len(trial["lists"])
    results = server.get("blind")
    assert (results["answers"], results["winner"], len(places) > 1) == (12, "content", True)
    assert results["standings"][0]["fitting"] == {"mean": 1, "margin": 0}


def test_an_answer_is_checked_kept_and_final(beets):
    beets.configure(listeners={"Ann": None})
    with beets.serving() as server:
        route = f"blind/{server.post('blind')['id']}"
    with beets.serving() as server:
        server.post(route, 400, best=5)
        server.post(route, 400, best=0, fitting=[999])
        server.post(f"{route}?listener=Ann", 404, best=0)
        assert server.post(route, best=0) == server.post(route, best=0)
        server.post(route, 409, best=1)
        assert [server.get("blind", listener=name)["answers"] for name in ("", "Ann")] == [1, 0]
