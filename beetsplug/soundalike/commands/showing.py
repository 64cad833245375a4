"""Print an answer, say what it rests on, and write it to a playlist file."""

import json
import optparse
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from beets import ui
from beets.library import Item

from .. import queries
from ..errors import RUN_ANALYZE, SoundalikeError
from ..library import files, items, listings
from ..library.database import Database
from ..library.playlists import Slot
from ..library.suggestions import Answer
from ..phrases import counted, one_line, shown
from ..playlists.writing import check_target
from ..recommend.choice import Choice
from . import MOST_LISTED, listed, tell
from .checks import user_path

if TYPE_CHECKING:
    from ..library.playlist_files import PlaylistFile


def check_output(options: optparse.Values) -> None:
    """Refuse a file that -o cannot write, before any work is done for it."""
    if options.output:
        check_target(user_path(options.output), replace=options.force)


def write(
    db: Database,
    options: optparse.Values,
    slots: Sequence[Slot],
    source: "PlaylistFile | None" = None,
) -> None:
    """Write the file that -o names, if it names one. `source` is what --playlist named."""
    if options.output:
        from ..library import playlist_files  # Printing needs no parser.

        check_output(options)
        backup = playlist_files.write(db, path := user_path(options.output), slots, source)
        tell(f"Wrote {counted(len(slots), 'track')} to {shown(path)}.{where_kept(backup)}")


def where_kept(backup: object) -> str:
    return f" The previous version is {shown(backup)}." if isinstance(backup, Path) else ""


def print_tracks(db: Database, options: optparse.Values, answer: Answer, ids: list[int]) -> None:
    found, whys = items.fetch(db, ids), answer.explanations
    seeds = listings.with_ids(db, (why.seed_id for why in whys.values()))
    if options.json:
        choices = {choice.track.id: choice for choice in answer.choices}
        objects = [_as_json(item, choices.get(item["id"])) for item in found]
        for one in objects:
            if why := whys.get(one["id"]):
                seed = seeds[why.seed_id]
                one |= {"seed_id": seed.id, "seed": seed.label, "reasons": why.reasons}
        print_json(objects)
        return
    queries.note_results([choice.track.id for choice in answer.choices])
    for item in found:
        ui.print_(format(item))
        if why := whys.get(item["id"]):
            ui.print_(f"    closest to {seeds[why.seed_id].label}: {'; '.join(why.reasons)}")


def print_json(objects: list[dict[str, Any]]) -> None:
    ui.print_(json.dumps(objects, indent=2))


def _as_json(item: Item, choice: Choice | None) -> dict[str, Any]:
    return {
        "id": item.id,
        "score": choice and round(choice.score, 6),
        "similarity": choice and round(choice.similarity, 6),
        "artist": item.artist,
        "title": item.title,
        "album": item.album,
        "length": round(item.length, 3),
        "path": os.fsdecode(item.path),
    }


def tell_seeds(db: Database, answer: Answer) -> None:
    names = [seed.label for seed in listings.required(db, answer.seeds[:MOST_LISTED])]
    if len(answer.seeds) == 1:
        tell(f"Seed: {one_line(names[0])}")
    else:
        tell(listed(f"{len(answer.seeds):,} seeds:", names, len(answer.seeds)))
    tell_caveats(db, answer)


def tell_caveats(db: Database, answer: Answer) -> None:
    if answer.unusable:
        problems = [files.describe_problem(file) for file in answer.unusable]
        tell(listed(f"Left out {counted(len(problems), 'track')}:", problems))
    if answer.missing:
        problems = [files.describe_problem(file) for file in answer.missing]
        tell(listed(f"Could not find {counted(len(problems), 'suggested file')}:", problems))
    changes = answer.collection.changes
    come_and_gone = [*changes.new(), *(changes.before[path] for path in changes.removed())]
    if count := sum(source.has_lists for source in come_and_gone) + len(changes.altered()):
        tell(f"Changes in {counted(count, 'file')} to learn from: see `beet soundalike status`.")
    for path in changes.unreachable:
        tell(f"Could not find {shown(path)} to learn from: check the soundalike settings.")
    if answer.collection.graph_is_behind:
        tell("The song graph lacks the latest changes: `beet soundalike learn` rebuilds it.")
    if files.any_waiting(db):
        tracks, analysed, _ = files.coverage(db)
        tell(f"Only {analysed:,} of {tracks:,} tracks are analysed: {RUN_ANALYZE} for the rest.")


def tell_none(options: optparse.Values, reason: str) -> None:
    """An empty list is an answer, unless a file was to be written."""
    if options.output:
        raise SoundalikeError(reason)
    tell(f"No suggestions: {reason}.")
