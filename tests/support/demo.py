"""Tracks of the demo collection, and options, that many tests name."""

SEED = ["artist:Extra Lives", "title:Dawn"]
# The collection is small, so a long list needs its poor matches too.
ANY_MATCH = "--min-match", 0
SEED_FILE, FAR_FILE = "Extra Lives/01 Dawn.flac", "Fog Machines/03 Dusk.flac"
ALBUM = ["Dawn", "Noon", "Dusk", "Night"]
CHIPTUNE = {"Square Roots", "Pixel Pushers", "Extra Lives"}
PLAIN = ["--variety", 0]


def artists(results):
    return [result["artist"] for result in results]
