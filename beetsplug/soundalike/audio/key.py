"""Recognise the same audio under other tags or another name, without decoding it."""

from hashlib import blake2b

from .sources import Source

PROBES = (0, 0.5, 0.95)  # Shares of the length. The last tells a cut download from a whole one.
BUSY_BYTES = 12_000
MOST_BYTES = 32 * 2**20
# Silence encodes to a few byte values, and is alike in unrelated files.
SILENT_BYTE_VALUES = 40


def audio_key(source: Source) -> bytes:
    """Hash the length and three short runs of packets that are not silence."""
    seconds = int(source.seconds)
    digest = blake2b(str(seconds).encode(), digest_size=16)
    for probe in PROBES:
        busy = total = 0
        for chunk in source.chunks(int(probe * seconds)):
            digest.update(chunk)
            total += len(chunk)
            busy += len(chunk) * (len(set(chunk[:1024])) > SILENT_BYTE_VALUES)
            if busy >= BUSY_BYTES or total >= MOST_BYTES:
                break
    return digest.digest()
