"""`beet completeset`."""

import optparse
from pathlib import Path

from ..errors import SoundalikeError
from ..library import items, playlists
from ..library.database import Database
from ..playlists import Entry
from . import listed, tell, user_path
from .suggesting import suggest_and_show

MOST_NAMED = 200


def run(db: Database, options: optparse.Values, args: list[str]) -> None:
    if bool("".join(args).strip()) == bool(options.playlist):
        raise SoundalikeError("give the set as either a query or --playlist FILE")
    if options.playlist:
        seeds, opening = _from_playlist(db, user_path(options.playlist), options.output)
    else:
        seeds, opening = items.required_ids(db, args), []
        if options.output:
            opening = playlists.entries_for(db, user_path(options.output), list(db.lib.items(args)))
    suggest_and_show(db, options, seeds, same_album=True, opening=opening)


def _from_playlist(db: Database, path: Path, output: str | None) -> tuple[list[int], list[Entry]]:
    """Return the seeds, and the entries that a written playlist is to open with."""
    from ..playlists.reading import read_playlist  # A set given as a query needs no parser.

    try:
        entries = read_playlist(path)
    except SoundalikeError as error:
        raise SoundalikeError(f"cannot use {path}: {error}") from error
    if not entries:
        raise SoundalikeError(f"{path} lists no tracks")
    pairs = list(zip(entries, playlists.Finder(db).match(path, entries), strict=True))
    if unmatched := [entry.location for entry, track in pairs if not track]:
        heading = (
            f"No one track in the library fits {len(unmatched):,} of {len(entries):,} entries:"
        )
        tell(listed(heading, unmatched, most=MOST_NAMED))
    seeds = [track.id for _, track in pairs if track]
    if not seeds:
        raise SoundalikeError(f"no entry of {path} is in the library: import its music first")
    if not output:
        return seeds, []
    # A playlist written over itself must not lose what did not match.
    keep = user_path(output).resolve() == path.resolve()
    rewritten = iter(playlists.entries_for(db, user_path(output), items.fetch(db, seeds)))
    return seeds, [
        next(rewritten)._replace(suggested=entry.suggested) if track else entry
        for entry, track in pairs
        if track or keep
    ]
