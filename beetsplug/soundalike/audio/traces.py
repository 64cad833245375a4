"""Recognise an analysis by what it heard, where its key cannot tell.

The keys of release 0.1.0 are the same for some different recordings, and depend on the decoder.
"""

import numpy as np

from .fingerprint import BYTES, difference

TRACE = np.dtype([("seconds", "<f8"), ("level", "<f4"), ("print", f"V{BYTES}"), ("key", "V16")])
"""An analysis' length, mean RMS, fingerprint and key."""
# How far the fingerprint and the level of the same audio may be off.
ROUNDING = 0.01, 1e-4
# With PyAV 19, that release began some excerpts of a Vorbis file a fraction of a second early.
MISPLACED = 0.2, 0.04


def recognised(
    traces: bytes, seconds: float, level: float, fingerprint: bytes, leeway: tuple[float, float]
) -> bytes | None:
    """Return the key of the trace that fits best, if any does."""
    table, (most_different, most_louder) = np.frombuffer(traces, TRACE), leeway
    fitting = table[np.abs(table["seconds"] - seconds) < 1e-4]
    fitting = fitting[np.isclose(fitting["level"], level, rtol=most_louder)]
    ranked = sorted((difference(bytes(t["print"]), fingerprint), bytes(t["key"])) for t in fitting)
    return ranked[0][1] if ranked and ranked[0][0] < most_different else None
