"""Run each experiment at a size that suits the library, and sum it up."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypedDict

import numpy as np
from tqdm import tqdm

from ..arrays import Floats, Ints
from ..model.lists import Lists
from ..recommend.collection import Collection
from ..recommend.methods import Method
from . import experiments
from .experiments import Estimate, Scorer, chance, scorer_of

FEWEST = 4
FEWEST_TO_TELL = 15
ALBUM_TRIALS = 400
MOST_DRAWS = 20
MOST_ARTISTS = 100
SPLITS = 5
TESTED_A_SPLIT = 40
ALBUMS_ONLY = "--combine model is tested on albums only."


class Report(TypedDict):
    count: int
    """The albums, playlists or artists that can be tested."""
    enough_data: bool
    note: str
    methods: dict[str, dict[str, dict[str, float]]]
    """For each method and measure, its mean and the margin of its 95% interval."""


def on_albums(
    collection_without: Callable[[Ints], Collection],
    methods: Mapping[str, Method],
    combine: str | None,
    members: Sequence[list[int]],
    artists: Ints,
) -> Report:
    report = _report(len(members), f"albums of {experiments.SMALLEST_ALBUM} or more tracks")
    if len(members) < FEWEST:
        return report
    draws = min(ALBUM_TRIALS // len(members), MOST_DRAWS)
    ranks = experiments.complete_albums(
        collection_without,
        _scorers(methods, combine),
        members,
        artists,
        draws=_counted(range(draws), "Albums"),
    )
    for name, (strict, relaxed) in ranks.items():
        report["methods"][name] = {
            f"{prefix}top_{top}": _summary(100 * experiments.top_shares(places, top))
            for prefix, places in (("", strict), ("relaxed_", relaxed))
            for top in experiments.TOPS
        }
    return report


def on_playlists(
    collection_with: Callable[[Lists], Collection],
    methods: Mapping[str, Method],
    combine: str | None,
    lists: Lists,
    artists: Ints,
) -> Report:
    count = len(experiments.testable_lists(lists, len(artists)))
    report = _report(count, f"playlists of {experiments.SMALLEST_PLAYLIST} or more tracks")
    if combine == "model":
        return report | {"enough_data": False, "note": ALBUMS_ONLY}
    if len(artists) < 2 * experiments.SUGGESTIONS:
        note = f"Too little data to tell: this needs {2 * experiments.SUGGESTIONS} analysed tracks."
        return report | {"enough_data": False, "note": note}
    if count < FEWEST:
        return report
    # With few playlists, more splits are needed before most have been tested.
    splits = range(SPLITS if count > TESTED_A_SPLIT else 3 * SPLITS)
    results = experiments.complete_playlists(
        collection_with,
        _scorers(methods, combine),
        lists,
        artists,
        splits=_counted(splits, "Playlists"),
        most_tested=TESTED_A_SPLIT,
    )
    for name, result in results.items():
        report["methods"][name] = {
            "recall": _summary(100 * result["recall"]),
            "hits": _summary(result["hits"]),
            "rounds_won": _summary(100 * result["won"]),
            **{
                measure: _summary(result[measure])
                for measure in ("artists", "distance", "clusters")
            },
        }
    return report


def on_new_artists(
    collection_with: Callable[[Lists], Collection],
    methods: Mapping[str, Method],
    combine: str | None,
    lists: Lists,
    artists: Ints,
) -> Report:
    members = lists.each()
    long = (members[i] for i in experiments.testable_lists(lists, len(artists)))
    groups = [rows for rows in long if len(set(artists[rows])) >= FEWEST]
    smallest = experiments.SMALLEST_PLAYLIST
    things = f"playlists of {smallest} or more tracks by {FEWEST} or more artists"
    if combine == "model":
        return _report(len(groups), things) | {"enough_data": False, "note": ALBUMS_ONLY}
    if len(groups) < FEWEST:
        return _report(len(groups), things)
    found = experiments.new_artists(
        collection_with,
        _scorers(methods, combine),
        lambda *_: lists,
        groups,
        artists,
        splits=_counted(range(SPLITS), "New artists"),
        most_tested=TESTED_A_SPLIT,
    )
    tested = np.flatnonzero(~np.isnan(found["chance"]).all(axis=0))
    report = _report(len(tested), things)
    if len(tested) >= FEWEST:
        for name, precisions in found.items():
            by_playlist = np.nanmean(precisions[:, tested], axis=0)
            report["methods"][name] = {"precision": _summary(100 * by_playlist)}
    return report


def on_genres(
    untagged: Collection, methods: Mapping[str, Method], genres: Ints, artists: Ints
) -> Report:
    """One seed stands for each artist, as an artist's tracks are not independent."""
    rows = experiments.testable_rows(genres, artists)
    seeds = np.sort(rows[np.unique(artists[rows], return_index=True)[1]])[:MOST_ARTISTS].tolist()
    report = _report(len(seeds), "artists who share a genre with another")
    if len(seeds) >= FEWEST:
        for name, scorer in _scorers(methods, None).items():
            found = np.array(experiments.across_artists(untagged, scorer, seeds, genres, artists))
            report["methods"][name] = {"precision": _summary(100 * found)}
    return report


def _report(count: int, things: str) -> Report:
    note = f"Tested on {count:,} {things}."
    if count < FEWEST_TO_TELL:
        note = f"Too little data to tell: {count} {things}, where {FEWEST_TO_TELL} are needed."
    return Report(count=count, enough_data=count >= FEWEST_TO_TELL, note=note, methods={})


def _scorers(methods: Mapping[str, Method], combine: str | None) -> dict[str, Scorer]:
    scorers = {name: scorer_of(method, combine) for name, method in methods.items()}
    return scorers | {"chance": chance}


def _counted(steps: range, description: str) -> Iterable[int]:
    return tqdm(steps, description, leave=False, disable=None)


def _summary(values: Floats) -> dict[str, float]:
    return {name: round(value, 3) for name, value in Estimate.of(values)._asdict().items()}
