"""Find similar listeners (Shao II-B-3), whose lists then help to learn a taste."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats, Ints
from ..model import minhash
from ..model.lists import Lists

HASHES = 4096  # A newcomer shares few artists with anyone, so few components agree.
FULL_OVERLAP = 0.15  # From here on, another listener's lists count as much as one's own.


def overlaps(own: Lists, others: Sequence[Lists], artists: Ints) -> Floats:
    """For each other listener, the share of the smaller access pattern that is in both.

    A pattern is a set of artists, since two listeners' tracks seldom meet.
    """
    ours, *theirs = (np.unique(artists[one.members]) for one in (own, *others))
    signature = minhash.signature_of(ours, HASHES)
    agreeing = [np.mean(minhash.signature_of(one, HASHES) == signature) for one in theirs]
    jaccard, sizes = np.array(agreeing), np.array(list(map(len, theirs)))
    in_both = jaccard / (1 + jaccard) * (len(ours) + sizes)
    shares: Floats = in_both / np.minimum(len(ours), sizes).clip(1)
    return shares


def with_borrowed(own: Lists, others: Sequence[Lists], artists: Ints) -> Lists:
    """The own lists first, then those of similar listeners at a share of their weight."""
    if not (len(own.weights) and others):
        return own
    shares = (overlaps(own, others, artists) / FULL_OVERLAP).clip(max=1)
    return Lists.of(
        (members, share * weight)
        for lists, share in [(own, 1), *zip(others, shares, strict=True)]
        if share
        for members, weight in zip(lists.each(), lists.weights, strict=True)
    )
