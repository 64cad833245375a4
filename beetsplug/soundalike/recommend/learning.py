"""Learn a taste from a user's lists."""

from collections.abc import Iterator

import numpy as np

from ..arrays import Floats, Ints
from ..model import Model
from ..model.lists import Lists
from ..model.softmax import Example, fit_weights
from ..model.space import unit
from ..model.weights import WeightProblem
from . import signals
from .combine import COMBINERS, EVERY_ROW
from .signals import SIGNALS
from .taste import Tags, Taste, points_of, toward_artists

DEFAULT_BLEND, LEEWAY, IS_AUDIO = map(np.array, zip(*SIGNALS.values(), strict=True))
LEARNED_WEIGHTS = list(SIGNALS).index("learned weights")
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
    features = model["features"]
    problem = WeightProblem(features, lists)
    pulled = toward_artists(features, tags.artist)
    artist_lists = lists.recoded(tags.artist)

    def taste_from(known: Lists) -> Taste:
        weights = problem.learn(known.weights)
        return Taste(tags, known, artist_lists, weights, points_of(pulled, weights), DEFAULT_BLEND)

    rng = np.random.default_rng(0)
    members = lists.each()
    examples, audio_examples = [], []
    for fold in _folds(lists, len(features), rng):
        # Neither the feature weights nor the counts may know the list being predicted.
        twins = [lists.twins(members[i], len(features)) for i in fold]
        taste = taste_from(lists.without(np.concatenate(twins)))
        for i, absent in zip(fold, twins, strict=True):
            trial = taste._replace(lists=lists).without(absent)
            full, audio = _examples(model, trial, members[i], lists.weights[i], rng)
            examples.append(full)
            audio_examples.append(audio)
    taste = taste_from(lists)
    return taste._replace(blend=_blend(examples, audio_examples)) if examples else taste


def _folds(lists: Lists, tracks: int, rng: np.random.Generator) -> Iterator[Ints]:
    # A list of most of the library leaves nothing to tell its tracks from.
    usable = rng.permutation(np.flatnonzero(lists.sizes() <= tracks / 2))
    usable = usable[np.argsort(-lists.weights[usable].round(1), kind="stable")]
    usable = usable[: min(MOST_EXAMPLES, max(MOST_TRACKS_SCORED // tracks, 40))]
    return (usable[i::FOLDS] for i in range(min(FOLDS, len(usable))))


def _examples(
    model: Model, taste: Taste, members: Ints, weight: float, rng: np.random.Generator
) -> tuple[Example, Example]:
    """Hide part of a list. Return an example with all signals, and one with audio alone."""
    seeds, hidden = np.split(rng.permutation(members), [min(SEEDS, len(members) // 2)])
    values = signals.measure(model, taste, seeds.tolist(), EVERY_ROW, "soft").T
    others = np.delete(np.arange(len(values)), seeds)
    # The likeliest tracks decide the fit, so all are kept, with a sample of the rest.
    ranked = others[np.argsort(-(values @ LEEWAY.astype(np.float32))[others])]
    size = min(SAMPLED_CANDIDATES, max((len(values) - SEEDS) // 2, 1))
    best, rest = ranked[:size], ranked[size:]
    sample = np.concatenate([best, rng.choice(rest, size, replace=False)])
    shares = np.repeat([1, len(rest) / size], size) / len(others)
    importance = weight * min(len(hidden), HIDDEN_A_LIST)

    def audio(rows: Ints) -> Floats:
        """New music has no artist whose other tracks could draw it toward them."""
        points = unit(model["features"][np.append(seeds, rows)] * np.sqrt(taste.weights))
        similarity = signals.weighted(points, range(len(seeds)), slice(len(seeds), None))
        heard: Floats = values[rows]
        heard[:, LEARNED_WEIGHTS] = COMBINERS["soft"](similarity, axis=0)
        return heard[:, IS_AUDIO]

    return (
        Example(values[hidden].mean(axis=0), values[sample], shares, importance),
        Example(audio(hidden).mean(axis=0), audio(sample), shares, importance),
    )


def _blend(examples: list[Example], audio_examples: list[Example]) -> Floats:
    """Settle the mix of the audio signals first, since new music has no others.

    Fitted beside the tags, the mix would favour whichever best fills their gaps.
    """
    mix, gain = fit_weights(audio_examples, DEFAULT_BLEND[IS_AUDIO], LEEWAY[IS_AUDIO])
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
