"""The taste, the problems and the evaluation, through the server."""

import numpy as np


def test_taste_problems_and_evaluation(server, beets):
    (beets.home / "lists/a.m3u").write_text("Sine Waves/01 Dawn.flac\nSlow Tides/01 Dawn.flac\nx\n")
    beets.add("silent.flac", np.zeros(200_000), title="Silent")
    beets.analyze()
    taste = server.get("taste")
    assert taste["sources"] == [
        {"name": "a.m3u", "kind": "file", "tracks": 2, "notes": ["1 of 3 entries not matched"]}
    ]
    assert np.isclose(sum(aspect["share"] for aspect in taste["aspects"]), 1)
    assert len(taste["signals"]) == 8
    assert [problem["problem"] for problem in server.get("problems")["problems"]] == ["silent"]

    assert server.get("evaluation")["state"] == "idle"
    server.post("evaluation", 202)
    assert server.finished("evaluation")["albums"]["methods"]["sound"]["top_1"]["mean"] > 50
