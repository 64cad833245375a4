"""Find the rows that may be encodings of one recording, without comparing every two.

Rows come in the order of their lengths. Pairs of them have shape (pairs, 2), the lower row first.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from ..arrays import Floats, Ints
from ..audio.fingerprint import BYTES

LIKELY_SECONDS = 0.5  # Allows for padding, and for a length that is only estimated.
LIKELY_DIFFERENCE = 0.35  # Other music differs by about half. A wrong guess only costs decoding.
WORDS = -(-BYTES // 8)
ROUNDS = 48  # Enough for a copy to share a bucket even where thousands of rows are as long.
USUAL_NEIGHBOURS, MOST_NEIGHBOURS = 4, 16  # These keep a round's work in step with the rows.

PADDING_SECONDS = 0.1  # The most that encoders add.
MOST_AS_LONG = 128  # Bounds the work where many clips are cut to one length.
LIKELY_COSINE = 0.75  # Copies with moved excerpts stay above 0.8, and few other songs reach this.
LONG_SECONDS = 600  # Beyond this, they may have moved into another piece.
CLOSEST = 3  # Bounds the decoding where every episode of a show is as long.


def packed(fingerprints: Sequence[bytes]) -> Ints:
    """Return them as machine words, shape (rows, WORDS)."""
    data = b"".join(one.ljust(8 * WORDS, b"\0") for one in fingerprints)
    return np.frombuffer(data, np.uint64).reshape(-1, WORDS)


def by_fingerprint(seconds: Floats, prints: Ints) -> Ints:
    """The pairs that are about as long, and have close fingerprints.

    Each round sorts the rows into buckets by a few random bits, and compares only neighbours
    in a bucket. Close fingerprints agree on all of those bits in some round.
    """
    rng, found = np.random.default_rng(0), [np.empty((0, 2), int)]
    # The more rows are equally long, the more bits it takes to keep them apart.
    as_long = np.searchsorted(seconds, seconds + LIKELY_SECONDS) - np.arange(len(seconds))
    width = (int(as_long.max(initial=0)) // USUAL_NEIGHBOURS).bit_length()
    columns = np.ascontiguousarray(prints.view(np.uint8).T)
    for _ in range(ROUNDS):
        buckets = np.zeros(len(prints), np.int32)
        for bit in rng.choice(8 * BYTES, width, replace=False).tolist():
            buckets = 2 * buckets + (columns[bit // 8] >> bit % 8 & 1)
        order = np.argsort(buckets, kind="stable")
        for places in _neighbours(seconds[order], LIKELY_SECONDS, MOST_NEIGHBOURS, buckets[order]):
            pairs = order[places]
            found.append(pairs[_differences(prints, pairs) < LIKELY_DIFFERENCE])
        found = [np.unique(np.concatenate(found), axis=0)]
    return found[0]


def by_sound(seconds: Floats, sound: Floats, is_inexact: np.ndarray) -> Ints:
    """The likely pairs of the rows in which a seek is inexact, so that other excerpts were heard.

    Their fingerprints say little. But a copy is exactly as long, and it sounds alike. Few long
    tracks are exactly as long by chance, so their closest few are likely however they sound.
    """
    found, cosines = [np.empty((0, 2), int)], [np.empty(0)]
    for pairs in _neighbours(seconds, PADDING_SECONDS, MOST_AS_LONG):
        pairs = pairs[is_inexact[pairs].any(axis=1)]
        cosine = np.vecdot(sound[pairs[:, 0]], sound[pairs[:, 1]])
        is_likely = (cosine > LIKELY_COSINE) | (seconds[pairs[:, 1]] > LONG_SECONDS)
        found.append(pairs[is_likely])
        cosines.append(cosine[is_likely])
    return _first_of_each(np.concatenate(found)[np.argsort(-np.concatenate(cosines))], CLOSEST)


def _differences(prints: Ints, pairs: Ints) -> Floats:
    """What `fingerprint.difference` gives, for many pairs at once."""
    ours, theirs = prints[pairs.T]
    differing = np.bitwise_count(ours ^ theirs).sum(axis=1)
    bits = (np.bitwise_count(ours) + np.bitwise_count(theirs)).sum(axis=1)
    return np.where(bits, differing / bits.clip(1), 1)


def _neighbours(
    seconds: Floats, tolerance: float, most: int, buckets: Ints | None = None
) -> Iterator[Ints]:
    """Pair each place with the next, then with the one after, while it is about as long."""
    places = np.arange(len(seconds))
    for step in range(1, most + 1):
        places = places[places + step < len(seconds)]
        if buckets is not None:
            places = places[buckets[places + step] == buckets[places]]
        places = places[seconds[places + step] - seconds[places] <= tolerance]
        if not len(places):
            return
        yield np.column_stack([places, places + step])


def _first_of_each(pairs: Ints, count: int) -> Ints:
    """Keep the pairs that are among the first `count` of either of their rows."""
    order = np.argsort(pairs, axis=None, kind="stable")
    rows = pairs.ravel()[order]
    ranks = np.arange(len(rows)) - np.searchsorted(rows, rows)
    return pairs[np.unique(order[ranks < count] // 2)]
