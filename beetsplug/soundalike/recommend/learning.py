"""Learn a taste from a user's lists."""

from collections.abc import Iterator

import numpy as np

from ..arrays import Floats, Ints
from ..model import Model
from ..model.lists import Lists
from ..model.regression import ListRegression
from ..model.softmax import Example, fit_weights
from ..model.weights import WeightProblem
from . import signals
from .combine import EVERY_ROW
from .signals import DEFAULT_BLEND, SIGNALS
from .taste import Tags, Taste, points_of, taste_of

_, LEEWAY, IS_AUDIO = map(np.array, zip(*SIGNALS.values(), strict=True))
FOLDS = 4
SEEDS = 5
MOST_EXAMPLES = 300
MOST_TRACKS_SCORED = 8_000_000  # Over all examples, which bounds the time.
SAMPLED_CANDIDATES = 400
HIDDEN_A_LIST = 4  # A list's tracks are not independent: they count as at most this many.
TELLING_GAIN = 0.15  # In log-likelihood over chance, for one hidden track.
TELLING_LISTS = 10
LEAST_AUDIO = 0.5  # However well tags predict the lists, suggestions should sound alike.


def learn(model: Model, tags: Tags, lists: Lists) -> Taste:
    count, regression = len(tags.artist), ListRegression(model)
    weights = WeightProblem(model["features"], lists).learn(lists.weights)
    axes = regression.axes(lists)
    taste = taste_of(model, tags, lists, weights=weights, axes=axes, blend=DEFAULT_BLEND)

    rng = np.random.default_rng(0)
    members = lists.each()
    fold_of = (rng.permutation(len(tags.counts.artist)) % FOLDS)[tags.artist]
    examples, audio_examples = [], []
    for number, fold in enumerate(_folds(lists, count, rng)):
        # Neither the regression nor the counts may know the list being predicted.
        twins = [lists.twins(members[i], count) for i in fold]
        # The regression can learn artists by heart, so it is judged on those it has not heard.
        is_new = fold_of == number
        known = lists.without(np.concatenate(twins)).among(~is_new)
        trial = taste._replace(points=points_of(model, tags, known, regression.axes(known)))
        for i, absent in zip(fold, twins, strict=True):
            rows, weight = members[i], lists.weights[i]
            examples.append(_example(model, trial.without(absent), rows, weight, rng))
            if audio := _audio_example(model, trial, rows, np.flatnonzero(is_new), weight, rng):
                audio_examples.append(audio)
    return taste._replace(blend=_blend(examples, audio_examples)) if examples else taste


def _folds(lists: Lists, tracks: int, rng: np.random.Generator) -> Iterator[Ints]:
    # A list of most of the library leaves nothing to tell its tracks from.
    usable = rng.permutation(np.flatnonzero(lists.sizes() <= tracks / 2))
    usable = usable[np.argsort(-lists.weights[usable].round(1), kind="stable")]
    usable = usable[: min(MOST_EXAMPLES, max(MOST_TRACKS_SCORED // tracks, 40))]
    return (usable[i::FOLDS] for i in range(min(FOLDS, len(usable))))


def _example(
    model: Model, taste: Taste, members: Ints, weight: float, rng: np.random.Generator
) -> Example:
    """Hide part of a list, to be found with all signals."""
    seeds, hidden = np.split(rng.permutation(members), [min(SEEDS, len(members) // 2)])
    values = signals.measure(model, taste, seeds.tolist(), EVERY_ROW, "soft").T
    others = np.delete(np.arange(len(values)), seeds)
    return _sampled(values, hidden, others, LEEWAY, weight, rng)


def _audio_example(
    model: Model, taste: Taste, members: Ints, new: Ints, weight: float, rng: np.random.Generator
) -> Example | None:
    """Hide those of a list's tracks that are in `new`, to be found there by audio alone."""
    seeds = rng.permutation(np.setdiff1d(members, new, assume_unique=True))[:SEEDS]
    hidden = np.flatnonzero(np.isin(new, members))
    if not (len(seeds) and len(hidden)):
        return None
    by_name = signals.audio(model, taste, seeds.tolist(), new, "soft")
    values = np.column_stack(list(by_name.values()))
    return _sampled(values, hidden, np.arange(len(new)), LEEWAY[IS_AUDIO], weight, rng)


def _sampled(
    values: Floats,
    hidden: Ints,
    candidates: Ints,
    guess: Floats,
    weight: float,
    rng: np.random.Generator,
) -> Example:
    """The likeliest tracks under a `guess` at the weights decide the fit, so all are kept.

    A sample stands for the rest.
    """
    scores = (values @ guess.astype(np.float32))[candidates]
    size = min(SAMPLED_CANDIDATES, len(candidates) // 2)
    best, rest = np.split(candidates[np.argpartition(-scores, size)], [size])
    some = rng.choice(rest, min(SAMPLED_CANDIDATES, len(rest)), replace=False)
    shares = np.repeat([1, len(rest) / len(some)], [size, len(some)]) / len(candidates)
    importance = weight * min(len(hidden), HIDDEN_A_LIST)
    return Example(values[hidden].mean(axis=0), values[np.append(best, some)], shares, importance)


def _blend(examples: list[Example], audio_examples: list[Example]) -> Floats:
    """Settle the mix of the audio signals first, since new music has no others.

    Fitted beside the tags, the mix would favour whichever best fills their gaps.
    """
    mix, gain = DEFAULT_BLEND[IS_AUDIO], 0.0
    if audio_examples:
        mix, gain = fit_weights(audio_examples, mix, LEEWAY[IS_AUDIO])
    # Few lists, or lists that audio cannot predict, are no reason to leave the default.
    unpredictable = np.exp(-((max(gain, 0) / TELLING_GAIN) ** 2))
    doubt = max(unpredictable, 1 / (1 + (len(examples) / TELLING_LISTS) ** 2))
    mix += doubt * (DEFAULT_BLEND[IS_AUDIO] - mix)
    # The mix now counts as one signal, the first, beside each of the others.
    each = np.eye(len(SIGNALS))
    merge = np.column_stack([each[:, IS_AUDIO] @ mix, each[:, ~IS_AUDIO]])
    merged = [
        e._replace(hidden=e.hidden @ merge, candidates=e.candidates @ merge) for e in examples
    ]
    prior, leeway = np.r_[1, DEFAULT_BLEND[~IS_AUDIO]], np.r_[0.5, LEEWAY[~IS_AUDIO]]
    weights, _ = fit_weights(merged, prior, leeway)
    weights[0] = max(weights[0], doubt, LEAST_AUDIO)
    blend: Floats = merge @ weights
    return blend
