"""Proposed labels and their stated confidence, on arrays."""

import numpy as np
import pytest

from beetsplug.soundalike.model.labels import propose
from beetsplug.soundalike.model.space import unit


def clusters(count=300):
    rng = np.random.default_rng(0)
    kinds = np.arange(count) % 3
    sound = unit(np.eye(8)[kinds] + 0.2 * rng.normal(size=(count, 8)))
    return (sound, np.zeros(count)), kinds, rng.random(count) < 1 / 3


def test_it_speaks_where_sound_tells_and_is_silent_elsewhere():
    model, kinds, hidden = clusters()
    alone = np.arange(len(kinds))
    guesses, chances = propose(*model, np.where(hidden | (kinds == 2), -1, kinds), alone)
    sure = chances >= 0.9
    assert sure[hidden & (kinds < 2)].mean() > 0.8
    assert (guesses == kinds)[sure].mean() > 0.95  # Though one kind has no label at all.

    noise = np.random.default_rng(1).integers(3, size=len(kinds))
    assert propose(*model, np.where(hidden, -1, noise), alone)[1].max() < 0.9


def proposals_among_overlapping_kinds(labelled, noise=0.38):
    """The stated chance of each unlabelled track's guess, and whether it is right."""
    kinds, stated, right = np.arange(400) % 4, [], []
    known = np.arange(400) // 4 < np.array(labelled)[kinds]
    for seed in range(6):
        sound = unit(np.eye(24)[kinds] + noise * np.random.default_rng(seed).normal(size=(400, 24)))
        model = sound, np.zeros(400)
        guesses, chances = propose(*model, np.where(known, kinds, -1), np.arange(400))
        stated += list(chances[~known])
        right += list((guesses == kinds)[~known])
    return np.array(stated), np.array(right)


@pytest.mark.parametrize(
    "labelled", [(90, 4, 4, 4), (100, 4, 4, 4), (90, 15, 15, 15), (90, 10, 0, 0), (95, 95, 0, 0)]
)
@pytest.mark.parametrize("noise", [0.38, 2])
def test_the_stated_confidence_holds_when_the_unlabelled_are_of_other_kinds(labelled, noise):
    stated, right = proposals_among_overlapping_kinds(labelled, noise)
    sure = stated >= 0.9
    promised_wrong = (1 - stated[sure]).sum()
    assert (~right[sure]).sum() <= promised_wrong + 2 * promised_wrong**0.5


@pytest.mark.parametrize("labelled", [(66, 66, 66, 66), (97, 97, 97, 97)])
def test_with_labels_of_every_kind_it_still_speaks(labelled):
    stated, right = proposals_among_overlapping_kinds(labelled)
    sure = stated >= 0.9
    assert sure.mean() > 0.4
    assert right[sure].mean() > stated[sure].mean() - 0.03


def test_labels_that_only_album_mates_predict_are_not_given_to_other_albums():
    rng = np.random.default_rng(0)
    albums = np.arange(400) // 8
    centres = np.eye(4, 32)[np.arange(50) % 4] + 0.1 * rng.normal(size=(50, 32))
    model = unit(centres[albums] + 0.02 * rng.normal(size=(400, 32))), np.zeros(400)
    labels = np.where(
        (albums < 10) | (np.arange(400) % 8 == 0), -1, rng.integers(3, size=50)[albums]
    )
    chances = propose(*model, labels, albums)[1]
    assert chances[albums < 10].max() < 0.9 < np.median(chances[(labels < 0) & (albums >= 10)])
