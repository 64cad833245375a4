"""The words of the `sounds` field."""

import re

# MusiCNN's tags, each with the least chance at which it is true. Listeners give a mood far less
# often than a genre, so the chances of moods are always small.
LEAST_CHANCES = {
    "rock": 0.25,
    "pop": 0.15,
    "alternative": 0.13,
    "indie": 0.18,
    "electronic": 0.25,
    "dance": 0.07,
    "jazz": 0.2,
    "metal": 0.12,
    "soul": 0.1,
    "folk": 0.12,
    "punk": 0.25,
    "blues": 0.2,
    "hip-hop": 0.12,
    "country": 0.15,
    "funk": 0.08,
    "rnb": 0.04,
    "house": 0.04,
    "alternative rock": 0.07,
    "classic rock": 0.11,
    "indie rock": 0.09,
    "hard rock": 0.1,
    "progressive rock": 0.07,
    "heavy metal": 0.1,
    "indie pop": 0.04,
    "electronica": 0.12,
    "electro": 0.06,
    "oldies": 0.06,
    "ambient": 0.2,
    "chillout": 0.1,
    "experimental": 0.13,
    "60s": 0.06,
    "70s": 0.07,
    "80s": 0.1,
    "90s": 0.045,
    "00s": 0.025,
    "guitar": 0.04,
    "female vocalists": 0.2,
    "male vocalists": 0.02,
    "instrumental": 0.17,
    "acoustic": 0.05,
    "mellow": 0.03,
    "chill": 0.03,
    "beautiful": 0.035,
    "easy listening": 0.03,
    "sad": 0.018,
    "happy": 0.006,
    "party": 0.01,
    "catchy": 0.006,
    "sexy": 0.012,
}
# These two go by the energy, and so need no download.
BY_ENERGY = {"calm": (0, 0.35), "energetic": (0.7, 1)}
EVERYDAY = {
    "calm": "quiet, soft, gentle, peaceful, relaxed, relaxing, sleepy, soothing",
    "energetic": "lively, intense, upbeat, workout",
    "happy": "cheerful, joyful, uplifting",
    "sad": "melancholy, melancholic",
    "dance": "danceable, disco",
    "metal": "heavy, aggressive",
    "chillout": "chilled, downtempo, lounge",
    "ambient": "atmospheric, dreamy",
    "easy listening": "easy-going",
    "female vocalists": "female, female vocalist, female vocals, female-fronted",
    "male vocalists": "male, male vocalist, male vocals",
    "hip-hop": "rap",
    "rnb": "R&B",
    "oldies": "vintage",
    "jazz": "jazzy",
    "blues": "bluesy",
    "folk": "folky",
    "funk": "funky",
    "punk": "punky",
    "pop": "poppy",
    "soul": "soulful",
}
KNOWN = sorted([*LEAST_CHANCES, *BY_ENERGY])


def meant_by(word: str) -> str | None:
    """The known word that this one stands for, however it is spelled."""
    for known in KNOWN:
        if _letters(word) in map(_letters, [known, *EVERYDAY.get(known, known).split(",")]):
            return known
    return None


def _letters(word: str) -> str:
    return re.sub(r"[\W_]", "", word.lower())
