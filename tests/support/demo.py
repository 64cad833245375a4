"""Tracks of the demo collection, and options, that many tests name."""

SEED = ["artist:Extra Lives", "title:Dawn"]
SEED_FILE, FAR_FILE = "Extra Lives/01 Dawn.flac", "Fog Machines/03 Dusk.flac"
ALBUM = ["Dawn", "Noon", "Dusk", "Night"]
CHIPTUNE = {"Square Roots", "Pixel Pushers", "Extra Lives"}
PLAIN = ["--variety", 0]


def artists(results):
    return [result["artist"] for result in results]
