"""Propose a label for each track that has none, where its neighbours are sure enough."""

import numpy as np

from ..arrays import Floats, Ints
from ..model import Model
from ..model.propagation import UNKNOWN, confidence, neighbourhoods, propagate

LEAST_EVIDENCE = 0.3


def propose(model: Model, labels: Ints, albums: Ints) -> tuple[Ints, Floats]:
    """Return each row's likeliest label, and the chance that it is right."""
    graph = neighbourhoods(model["sound"], model["hubness"])
    guesses = propagate(graph, labels)
    # A track's album-mates give it away, so one that has no labelled ones is tested likewise.
    has_mates = np.isin(albums, albums[labels != UNKNOWN])
    chances = np.zeros(len(labels))
    for rows, groups in (has_mates, np.arange(len(labels))), (~has_mates, albums):
        if (rows := rows & (labels == UNKNOWN) & (guesses.evidence >= LEAST_EVIDENCE)).any():
            chances[rows] = confidence(graph, labels, groups, guesses.evidence[rows])
    return guesses.labels, chances
