"""What `similar` and `completeset` share: options in, results out."""

import json
import optparse
import os
import random
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from beets import ui
from beets.library import Item
from beets.util import displayable_path

from ..errors import RUN_ANALYZE, SoundalikeError
from ..library import files, items, playlists
from ..library.database import Database
from ..library.suggestions import Answer, Request, suggest, why_nothing
from ..phrases import counted
from ..playlists import Entry
from ..playlists.writing import write_playlist
from ..recommend.choice import Choice
from ..recommend.methods import METHODS
from ..recommend.rules import Rules
from . import MOST_LISTED, listed, tell, user_path


def requested(
    db: Database, options: optparse.Values, seeds: list[int], *, same_album: bool = True
) -> Request:
    method = one_of("--method", options.method, METHODS)
    if options.combine:
        if not METHODS[method].combines:
            raise SoundalikeError(f"--method {method} has no distances to --combine")
        one_of(f"--combine, with --method {method},", options.combine, METHODS[method].combines)
    return Request(
        seeds,
        _rules(db, options, same_album=same_album),
        unliked=sorted(_union(db, options.unlike or [])),
        candidates=_union(db, options.sources) if options.sources else None,
        method=method,
        combine=options.combine,
        explain=options.explain,
    )


def suggest_and_show(
    db: Database, options: optparse.Values, request: Request, opening: Sequence[Entry] = ()
) -> None:
    """`opening` goes before the suggestions in a written playlist."""
    answer = suggest(db, request)
    _tell_basis(db, answer)
    if not answer.choices:
        if options.output:
            raise SoundalikeError(why_nothing(db, request))
        tell(f"No suggestions: {why_nothing(db, request)}.")
    found = items.fetch(db, [choice.track.id for choice in answer.choices])
    if options.output:
        _write(db, user_path(options.output), opening, found, replace=options.force)
    whys = answer.explanations
    seed_items = items.fetch(db, [why.seed_id for why in whys.values()])
    names = {seed.id: items.label(seed) for seed in seed_items}
    if options.json:
        choices = {choice.track.id: choice for choice in answer.choices}
        objects = [_as_json(item, choices[item["id"]]) for item in found]
        for one in objects:
            if why := whys.get(one["id"]):
                one |= {"seed_id": why.seed_id, "seed": names[why.seed_id], "reasons": why.reasons}
        ui.print_(json.dumps(objects, indent=2))
        return
    for item in found:
        ui.print_(format(item))
        if why := whys.get(item["id"]):
            ui.print_(f"    closest to {names[why.seed_id]}: {'; '.join(why.reasons)}")


def _write(
    db: Database, path: Path, opening: Sequence[Entry], found: list[Item], *, replace: bool
) -> None:
    entries = playlists.entries_for(playlists.configured_style(db, path), found)
    suggestions = [entry._replace(suggested=True) for entry in entries]
    write_playlist(path, [*opening, *suggestions], replace=replace)
    tell(f"Wrote {counted(len(opening) + len(found), 'track')} to {path}.")


def _rules(db: Database, options: optparse.Values, *, same_album: bool) -> Rules:
    variety = db.settings.variety if options.variety is None else options.variety
    if not 0 <= variety <= 1:
        raise SoundalikeError("--variety must be from 0 to 1")
    for name, value, least in (
        ("-n", options.limit, 1),
        ("--per-artist", options.per_artist, 0),
        ("--seed", options.seed, 0),
    ):
        if value is not None and value < least:
            raise SoundalikeError(f"{name} must be {least} or more")
    seed = options.seed
    if options.shuffle and seed is None:
        seed = random.randrange(2**32)
    return Rules(options.limit, variety, options.per_artist, same_album, options.versions, seed)


def _union(db: Database, queries: list[str]) -> set[int]:
    return {i for text in queries for i in items.required_ids(db, items.split_query(text))}


def one_of(option: str, value: str, known: Collection[str]) -> str:
    if value not in known:
        raise SoundalikeError(f"{option} must be one of {', '.join(known)}")
    return value


def _tell_basis(db: Database, answer: Answer) -> None:
    names = [items.label(item) for item in items.fetch(db, answer.seeds[:MOST_LISTED])]
    if len(answer.seeds) == 1:
        tell(f"Seed: {names[0]}")
    else:
        tell(listed(f"{len(answer.seeds):,} seeds:", names, len(answer.seeds)))
    if answer.unusable:
        problems = [files.describe_problem(file) for file in answer.unusable]
        tell(listed(f"Left out {counted(len(problems), 'track')}:", problems))
    if answer.missing:
        problems = [files.describe_problem(file) for file in answer.missing]
        tell(listed(f"Could not find {counted(len(problems), 'suggested file')}:", problems))
    changes = answer.collection.changes
    if count := len(changes.new()) + len(changes.altered()) + len(changes.removed()):
        tell(f"Changes in {counted(count, 'file')} to learn from: see `beet soundalike status`.")
    for path in changes.unreachable:
        tell(f"Could not find {displayable_path(path)}.")
    if answer.collection.graph_is_behind:
        tell("The song graph lacks the latest changes: `beet soundalike learn` rebuilds it.")
    tracks, analysed, waiting = files.coverage(db)
    if waiting:
        tell(f"Only {analysed:,} of {tracks:,} tracks are analysed: {RUN_ANALYZE} for the rest.")


def _as_json(item: Item, choice: Choice) -> dict[str, Any]:
    return {
        "id": item.id,
        "score": round(choice.score, 6),
        "similarity": round(choice.similarity, 6),
        "artist": item.artist,
        "title": item.title,
        "album": item.album,
        "length": round(item.length, 3),
        "path": os.fsdecode(item.path),
    }
