"""What a track sounds like, in words that a listener would use."""

import numpy as np

from ..arrays import Floats
from ..names.sounds import LEAST_CHANCES
from .descriptors import TEXTURE, musicnn

# The word for each of MusiCNN's tags that tells tracks apart.
TAGGED = {
    "mellow": "mellow",
    "acoustic": "acoustic",
    "chilled": "chillout",
    "easy-going": "easy listening",
    "sad": "sad",
    "cheerful": "happy",
    "danceable": "dance",
    "ambient": "ambient",
    "instrumental": "instrumental",
    "experimental": "experimental",
    "electronic": "electronic",
    "heavy": "metal",
    "punky": "punk",
    "jazzy": "jazz",
    "bluesy": "blues",
    "folky": "folk",
    "funky": "funk",
    "soulful": "soul",
    "poppy": "pop",
    "vintage": "oldies",
    "rock": "rock",
    "classic rock": "classic rock",
    "indie": "indie",
    "country": "country",
    "hip-hop": "hip-hop",
    "female-fronted": "female vocalists",
}
# The words for the low and the high end of each of `_scales`.
OPPOSITES = (
    ("warm", "bright"),
    ("bass-light", "bass-heavy"),
    ("free-flowing", "beat-driven"),
    ("smooth", "percussive"),
    ("gritty", "clear-toned"),
    ("dense", "spacious"),
)
WORDS = (*TAGGED, *(word for pair in OPPOSITES for word in pair))
# The texture's scales are true only beside the rest of a library, so they count for less.
SCALE_WEIGHT = 0.8
LEAST_STRENGTH = 0.4
MOST_OF_THEM = 0.6


def measure(textures: Floats, heard: Floats) -> Floats:
    """Take the stored texture and MusiCNN values, and return shape (tracks, `WORDS`)."""
    chances, scales = musicnn.chances_of(heard), _scales(textures.mean(axis=1, dtype=float))
    tagged = [np.log(chances[tag]) for tag in TAGGED.values()]
    return np.column_stack([*tagged, *(sign * scale for scale in scales for sign in (-1, 1))])


def strengths(values: Floats, library: Floats) -> Floats:
    """How far each word fits each track better than it fits the library, in standard deviations.

    Both are results of `measure`. A word that is untrue, or that cannot be told, gets 0.
    """
    known = np.ma.masked_invalid(library)
    scores = (values - known.mean(axis=0).filled(0)) / (known.std(axis=0).filled(1) + 1e-6)
    tagged, scales = np.hsplit(scores, [len(TAGGED)])
    is_true = values[:, : len(TAGGED)] >= np.log([LEAST_CHANCES[tag] for tag in TAGGED.values()])
    return np.hstack([np.where(is_true, tagged, 0), SCALE_WEIGHT * scales]).clip(0)


def shares(strengths: Floats) -> dict[str, float]:
    """The share of some tracks that each word fits."""
    return dict(zip(WORDS, (strengths >= LEAST_STRENGTH).mean(axis=0).tolist(), strict=True))


def in_common(strengths: Floats) -> list[str]:
    """The words that fit most of some tracks, or both of two. The most telling is first."""
    levels = np.quantile(strengths, 1 - MOST_OF_THEM, axis=0, method="lower")
    return [WORDS[i] for i in np.argsort(-levels, kind="stable") if levels[i] >= LEAST_STRENGTH]


def before(word: str, kind: str) -> str:
    """Such as "Mellow Rock", but not "Jazzy Jazz" or "Classic rock Rock"."""
    repeats = any(part[:4] in kind.lower() for part in word.split())
    return "" if repeats else f"{word.capitalize()} {kind}".strip()


def _scales(texture: Floats) -> list[Floats]:
    timbre, dynamics, rhythm, tone = (
        texture[:, TEXTURE.aspects[name]] for name in ("timbre", "dynamics", "rhythm", "tone")
    )
    level, quietest, loudest, bass = np.hsplit(timbre[:, :70], [20, 40, 60])
    pulse_peaks = rhythm[:, -18:].reshape(-1, 3, 2, 3)[:, :, 0]
    return [
        level[:, 11:18].mean(axis=1) - level[:, 1:6].mean(axis=1),
        bass[:, 2:6].mean(axis=1),
        pulse_peaks.mean(axis=(1, 2)),
        dynamics[:, 10:30].mean(axis=1),  # The skew and the size of changes.
        tone[:, 2:14].mean(axis=1),
        (loudest - quietest).mean(axis=1),
    ]
