"""What the blend learns from lists, and what it must not."""

import numpy as np
import pytest

from beetsplug.soundalike.audio.descriptors import SHAO
from beetsplug.soundalike.recommend.methods import METHODS, Query
from beetsplug.soundalike.recommend.signals import SIGNALS

from support.arrays import collection_of, planted_lists, track_at

DEFAULT_WEIGHTS = {name: signal.weight for name, signal in SIGNALS.items()}


def blend_weights(collection):
    return dict(zip(DEFAULT_WEIGHTS, collection.taste.blend, strict=True))


def random_lists(rng, tracks, count):
    return [rng.choice(tracks, 12, replace=False) for _ in range(count)]


def test_the_blend_finds_the_signal_that_predicts_the_lists():
    rng = np.random.default_rng(0)
    features, halves = rng.normal(size=(600, 10)), rng.normal(size=(600, 2, 10))
    tracks = [
        track_at(i, artist=f"Band {i % 97}", genres=f"g{i % 7}", first_year=1950 + i // 10)
        for i in range(600)
    ]
    rows = np.arange(600)
    for signal, values in {
        "learned weights": features[:, 0],
        "genre": rows % 7,
        "year": rows,
        "same artist": rows % 97,
    }.items():
        members = (
            planted_lists(values, 40)
            if signal != "same artist"
            else [rows[(values - a) % 97 < 2] for a in range(0, 80, 2)]
        )
        weights = blend_weights(collection_of(features, members, halves=halves, tracks=tracks))
        assert max(weights, key=lambda name: weights[name] / DEFAULT_WEIGHTS[name]) == signal


def test_the_blend_names_the_aspect_that_lifted_the_weighted_cosine():
    rng, bass = np.random.default_rng(0), SHAO.aspects["bass"]
    features = rng.normal(size=(300, 80))
    # The pair is equal in all else, but only in its bass does it stand out from the rest.
    features[:2] = 0
    features[0, bass], features[1, bass] = 3, 1
    collection = collection_of(features, [[2, 3]])
    blend = np.array([name == "learned weights" for name in DEFAULT_WEIGHTS], float)
    vars(collection)["taste"] = collection.taste._replace(blend=blend)
    (explanation,) = METHODS["blend"].explain(collection, Query([0]), [1])
    assert explanation.reasons == ["similar bass"]


def test_a_list_never_helps_to_predict_itself_nor_does_its_older_copy():
    rng = np.random.default_rng(0)
    members = rng.permutation(2000)[:480].reshape(40, 12)
    collection = collection_of(rng.normal(size=(2000, 80)), [*members, *members[:, :-1]])
    weights = blend_weights(collection)
    assert weights["same playlists"] <= DEFAULT_WEIGHTS["same playlists"]
    assert weights["learned weights"] < 1
    assert weights["sound"] > 0.9 * DEFAULT_WEIGHTS["sound"]


@pytest.mark.parametrize("count", [3, 40])
def test_random_lists_leave_the_blend_close_to_sound(count):
    rng = np.random.default_rng(0)
    collection = collection_of(rng.normal(size=(500, 20)), random_lists(rng, 500, count))
    blend, sound = (
        METHODS[name].scores(collection, Query([1, 2, 3])) for name in ("blend", "sound")
    )
    assert np.corrcoef(blend, sound)[0, 1] > 0.95


def test_an_old_list_of_all_music_does_not_bury_newer_music():
    features = np.random.default_rng(0).normal(size=(300, 20))
    collection = collection_of(features, [range(200)], artists=np.arange(300))
    blend, sound = (METHODS[name].scores(collection, Query([0])) for name in ("blend", "sound"))
    assert np.corrcoef(blend[1:], sound[1:])[0, 1] > 0.999
