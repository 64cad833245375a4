"""Print an answer, say what it rests on, and write it to a playlist file."""

from __future__ import annotations

import json
import os
from typing import TYPE_CHECKING, Any

from beets import ui

from ..api import Tracklist
from ..errors import SoundalikeError
from ..phrases import MOST_LISTED, counted, listed, one_line, shown
from . import similar_query, tell
from .options import user_path

if TYPE_CHECKING:
    import optparse
    from collections.abc import Iterable, Sequence
    from pathlib import Path

    from beets.library import Item

    from ..api import Soundalike, Suggestion, Suggestions

MOST_UNMATCHED = 200
MEASURES = "tempo", "key", "energy", "sounds"


def check_output(options: optparse.Values) -> None:
    """Refuse a file that -o cannot write, before any work is done for it."""
    if options.output:
        Tracklist.check_target(user_path(options.output), replace=options.force)


def write(options: optparse.Values, tracks: Tracklist) -> None:
    """Write the file that -o names, if it names one."""
    if options.output:
        backup = tracks.write(path := user_path(options.output), replace=options.force)
        tell(f"Wrote {counted(len(tracks.slots), 'track')} to {shown(path)}.{where_kept(backup)}")


def where_kept(backup: Path | None) -> str:
    return f" The previous version is {shown(backup)}." if backup else ""


def print_tracks(
    options: optparse.Values, items: Iterable[Item], found: Sequence[Suggestion] = ()
) -> None:
    """`found` has the items' scores and reasons, the best first."""
    by_id = {one.id: one for one in found}
    if options.json:
        print_json([_as_json(item, by_id.get(item["id"])) for item in items])
        return
    similar_query.note_results([one.id for one in found])
    for item in items:
        ui.print_(format(item))
        if (one := by_id.get(item["id"])) and one.seed:
            ui.print_(f"    closest to {one.seed.label}: {'; '.join(one.reasons)}")


def print_albums(options: optparse.Values, found: Suggestions) -> None:
    albums = [(album, one) for one in found if (album := one.item.get_album())]
    if not options.json:
        for album, _ in albums:
            ui.print_(format(album))
        return
    print_json(
        [
            {
                "id": album.id,
                "score": round(one.score, 6),
                "match": one.match,
                "artist": album.albumartist,
                "title": album.album,
                "path": os.fsdecode(album.item_dir()),
            }
            for album, one in albums
        ]
    )


def print_json(value: object) -> None:
    ui.print_(json.dumps(value, indent=2))


def _as_json(item: Item, one: Suggestion | None) -> dict[str, Any]:
    why = (
        {"seed_id": one.seed.id, "seed": one.seed.label, "reasons": one.reasons}
        if one and one.seed
        else {}
    )
    return {
        "id": item.id,
        "score": one and round(one.score, 6),
        "similarity": one and round(one.similarity, 6),
        "match": one and one.match,
        "artist": item.artist,
        "title": item.title,
        "album": item.album,
        "length": round(item.length, 3),
        "path": os.fsdecode(item.path),
        **{name: item[name] if str(item[name]) else None for name in MEASURES},
        **why,
    }


def tell_basis(soundalike: Soundalike, options: optparse.Values, found: Suggestions) -> None:
    """Name the seeds and the caveats. An empty list is an error only for -o."""
    names = [seed.label for seed in found.seeds[:MOST_LISTED]]
    if len(found.seeds) == 1:
        tell(f"Seed: {one_line(names[0])}")
    else:
        tell(listed(f"{len(found.seeds):,} seeds:", names, len(found.seeds)))
    tell_caveats(soundalike, found.unusable, found.missing)
    if not found and options.output:
        raise SoundalikeError(found.why_empty)
    cure = " `--min-match 0` lists the poor ones too." if found.left_poor_ones else ""
    if not found:
        tell(f"No suggestions: {found.why_empty}.{cure}")
    elif cure or (found.shortfall and getattr(options, "time", None)):
        tell(found.shortfall + cure)


def tell_caveats(
    soundalike: Soundalike, unusable: Sequence[object], missing: Sequence[object] = ()
) -> None:
    if unusable:
        tell(listed(f"Left out {counted(len(unusable), 'track')}:", list(map(str, unusable))))
    if missing:
        heading = f"Could not find {counted(len(missing), 'suggested file')}:"
        tell(listed(heading, list(map(str, missing))))
    for caveat in soundalike.caveats():
        tell(caveat)


def tell_unmatched(playlist: Tracklist) -> None:
    if unmatched := playlist.unmatched:
        count = f"{len(unmatched):,} of {len(playlist.slots):,}"
        tell(
            listed(
                f"No one track in the library fits {count} entries:", unmatched, most=MOST_UNMATCHED
            )
        )
    playlist.require_tracks()
    for cause in playlist.causes:
        tell(f"In {playlist.name}, {cause}.")
