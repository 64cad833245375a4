"""`beet completeset`."""

import optparse
from pathlib import Path

from beets.library import Item

from ..errors import SoundalikeError
from ..library import items
from ..library.database import Database
from ..playlists import Entry
from . import tell_list, user_path
from .suggesting import suggest_and_show

MOST_NAMED = 200


def run(db: Database, options: optparse.Values, args: list[str]) -> None:
    if bool("".join(args).strip()) == bool(options.playlist):
        raise SoundalikeError("give the set as either a query or --playlist FILE")
    opening: list[Item | Entry] = []
    if options.playlist:
        path = user_path(options.playlist)
        members = _read(db, path)
        seeds = [member for member in members if isinstance(member, int)]
        if options.output:
            # A playlist written over itself must not lose what did not match.
            keep = user_path(options.output).resolve() == path.resolve()
            found = iter(items.fetch(db, seeds))
            opening = [
                next(found) if isinstance(m, int) else m
                for m in members
                if keep or isinstance(m, int)
            ]
    else:
        seeds = items.required_ids(db, args)
        if options.output:
            opening = list(db.lib.items(args))
    suggest_and_show(db, options, seeds, same_album=True, opening=opening)


def _read(db: Database, path: Path) -> list[int | Entry]:
    from ..library import playlists  # A set given as a query needs none of this.

    members = playlists.load(db, path)
    if not members:
        raise SoundalikeError(f"{path} lists no tracks")
    if unmatched := [member.location for member in members if isinstance(member, Entry)]:
        heading = (
            f"No one track in the library fits {len(unmatched):,} of {len(members):,} entries:"
        )
        tell_list(heading, unmatched, most=MOST_NAMED)
    if len(unmatched) == len(members):
        raise SoundalikeError(f"no entry of {path} is in the library: import its music first")
    return members
