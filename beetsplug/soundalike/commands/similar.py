"""`beet similar`."""

import optparse
import os
import shlex

from beets import ui

from ..errors import SoundalikeError
from ..library import files, items, picking
from ..library.database import Database
from ..library.suggestions import Request, none_left, suggest, why_nothing
from . import showing
from .checks import refuse
from .requesting import requested

FOR_TRACKS_ONLY = "--explain", "--shuffle", "--seed", "--same-album", "--versions"


def run(db: Database, options: optparse.Values, args: list[str]) -> None:
    if not "".join(args).strip():
        raise SoundalikeError("give a query for the seed, as in `beet similar title:Yesterday`")
    showing.check_output(options)
    request = requested(db, options, same_album=options.same_album)
    if options.order == "flow" and (options.album or options.artists):
        raise SoundalikeError("--order flow orders tracks, not albums or artists")
    if options.album:
        _albums(db, options, request, args)
    elif options.artists:
        _artists(db, options, request._replace(seeds=items.required_ids(db, args)))
    else:
        _tracks(db, options, request._replace(seeds=items.required_ids(db, args)))


def _tracks(db: Database, options: optparse.Values, request: Request) -> None:
    answer = suggest(db, request)
    showing.tell_seeds(db, answer)
    if not answer.choices:
        showing.tell_none(options, why_nothing(db, request))
    ids = [choice.track.id for choice in answer.choices]
    if options.order == "flow":
        ids = [ids[place] for place in picking.in_flow(answer.collection, ids)]
    showing.write(db, options, [(i, True) for i in ids])
    showing.print_tracks(db, options, answer, ids)


def _albums(db: Database, options: optparse.Values, request: Request, args: list[str]) -> None:
    refuse(options, "-a", *FOR_TRACKS_ONLY, "--artists")
    _, albums = items.first_reading(db, args, lambda parts: [a["id"] for a in db.lib.albums(parts)])
    seeds = items.on_albums(db, albums)
    if not seeds:
        raise SoundalikeError(f"no album matches {shlex.join(args)}: try a wider query")
    answer = suggest(db, request._replace(seeds=seeds), pick=picking.albums)
    showing.tell_seeds(db, answer)
    scores = {choice.track.id: round(choice.score, 6) for choice in answer.choices}
    leaders = items.fetch(db, list(scores))
    found = [(album, scores[item["id"]]) for item in leaders if (album := item.get_album())]
    if not found:
        showing.tell_none(options, none_left(db, request, "album"))
    if options.output:
        ids = [item["id"] for album, _ in found for item in album.items()]
        barred = answer.collection.tracks.excluded | files.lost_among(db, ids)
        showing.write(db, options, [(i, True) for i in ids if i not in barred])
    if not options.json:
        for album, _ in found:
            ui.print_(format(album))
        return
    showing.print_json(
        [
            {
                "id": album.id,
                "score": score,
                "artist": album.albumartist,
                "title": album.album,
                "path": os.fsdecode(album.item_dir()),
            }
            for album, score in found
        ]
    )


def _artists(db: Database, options: optparse.Values, request: Request) -> None:
    refuse(options, "--artists", *FOR_TRACKS_ONLY, "--output")
    answer = suggest(db, request, pick=picking.artists)
    showing.tell_seeds(db, answer)
    if not answer.choices:
        showing.tell_none(options, none_left(db, request, "artist"))
    if options.json or options.format:  # Each artist's closest track stands for them.
        ids = dict.fromkeys(choice.track.id for choice in answer.choices)
        showing.print_tracks(db, options, answer, list(ids))
        return
    for choice in answer.choices:
        ui.print_(choice.track.artists[0])
