"""`beet completeset`."""

import optparse
from pathlib import Path

from ..errors import SoundalikeError, naming
from ..library import items, playlists
from ..library.database import Database
from ..library.suggestions import Request
from ..playlists import Entry
from ..playlists.paths import PathStyle
from . import listed, tell, user_path
from .suggesting import requested, suggest_and_show

MOST_NAMED = 200

Set = tuple[Request, list[Entry]]
"""What to ask, and the entries that a written playlist is to open with."""


def run(db: Database, options: optparse.Values, args: list[str]) -> None:
    if bool("".join(args).strip()) == bool(options.playlist):
        raise SoundalikeError("give the set as either a query or --playlist FILE")
    request = requested(db, options, [])
    output = user_path(options.output) if options.output else None
    style = playlists.configured_style(db, output)
    if not options.playlist:
        request = request._replace(seeds=items.required_ids(db, args))
        opening = playlists.entries_for(style, list(db.lib.items(args))) if output else []
    elif (path := user_path(options.playlist)).exists() and not path.is_dir():
        request, opening = _from_file(db, request, path, output)
    else:
        request, opening = _from_saved(db, request, options.playlist, style)
    suggest_and_show(db, options, request, opening)


def _from_file(db: Database, request: Request, path: Path, output: Path | None) -> Set:
    from ..playlists.reading import read_playlist  # A set given as a query needs no parser.

    with naming(path):
        entries = read_playlist(path)
    pairs = list(zip(entries, playlists.Finder(db).match(path, entries), strict=True))
    _check_matches(path, len(entries), [entry.location for entry, track in pairs if not track])
    request = request._replace(seeds=[track.id for _, track in pairs if track])
    if not output:
        return request, []
    # A playlist written over itself must not lose what did not match.
    keep = output.resolve() == path.resolve()
    style = playlists.configured_style(db, output)
    rewritten = iter(playlists.entries_for(style, items.fetch(db, request.seeds)))
    return request, [
        next(rewritten)._replace(suggested=entry.suggested) if track else entry
        for entry, track in pairs
        if track or keep
    ]


def _from_saved(db: Database, request: Request, name: str, style: PathStyle) -> Set:
    from ..library.saved import completing, exchange, finding, store

    if (playlist_id := store.id_named(db, name)) is None:
        raise SoundalikeError(f"there is no file and no saved playlist named {name}")
    opened = finding.open_playlist(db, playlist_id, playlists.Finder(db))
    members = opened.playlist.contents.entries()
    unmatched = [m.song.location or m.song.label for m in members if m.key not in opened.found]
    _check_matches(name, len(members), unmatched)
    return completing.request_for(opened, request), exchange.entries_of(db, opened, style)


def _check_matches(playlist: object, entries: int, unmatched: list[str]) -> None:
    if not entries:
        raise SoundalikeError(f"{playlist} lists no tracks")
    if unmatched:
        heading = f"No one track in the library fits {len(unmatched):,} of {entries:,} entries:"
        tell(listed(heading, unmatched, most=MOST_NAMED))
    if len(unmatched) == entries:
        raise SoundalikeError(f"no entry of {playlist} is in the library: import its music first")
