"""Propose a label for each track that has none, where its neighbours are sure enough."""

import numpy as np

from ..arrays import Floats, Ints
from ..model import Model, calibration
from ..model.calibration import Sample
from ..model.propagation import LEAST_EVIDENCE, UNKNOWN, neighbourhoods, propagate, rehearse


def propose(model: Model, labels: Ints, albums: Ints) -> tuple[Ints, Floats]:
    """Return each row's likeliest label, and the chance that it is right."""
    graph = neighbourhoods(model["sound"], model["hubness"])
    guesses, labelled = propagate(graph, labels), labels != UNKNOWN
    strangers = rehearse(graph, labels, groups=labels)
    # A track's album-mates give it away, so one that has no labelled ones is tested likewise.
    has_mates = np.isin(albums, albums[labelled])
    chances = np.zeros(len(labels))
    for rows, groups in (has_mates & ~labelled, np.arange(len(labels))), (~has_mates, albums):
        if rows.any():
            known = Sample.of(rehearse(graph, labels, groups), groups[labelled])
            asked = Sample.of(guesses.at(rows), groups[rows])
            chances[rows] = calibration.chances(labels[labelled], known, strangers, asked)
    return guesses.labels, np.where(guesses.evidence >= LEAST_EVIDENCE, chances, 0)
