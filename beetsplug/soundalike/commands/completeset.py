"""`beet completeset`."""

import optparse
from dataclasses import replace

from ..errors import SoundalikeError
from ..library import listings, picking
from ..library.database import Database
from ..library.playlists import id_in, ids_in
from ..library.suggestions import Request, shortfall, suggest, why_nothing
from ..phrases import counted, shown
from ..playlists import Entry
from ..recommend import outliers
from ..recommend.choice import MOST_FILTERED_RESULTS
from . import sets, showing, tell
from .checks import refuse, within
from .requesting import requested
from .sets import Given

FOR_SUGGESTING = (
    *("--append", "--time", "--from", "--unlike", "--explain", "--variety"),
    *("--per-artist", "--same-album", "--versions", "--shuffle", "--seed"),
)


def run(db: Database, options: optparse.Values, args: list[str]) -> None:
    if only_order := options.limit == 0 and options.order == "flow":
        refuse(options, "-n 0", *FOR_SUGGESTING, "--outliers")
        options.limit = None
    if options.append:
        refuse(options, "--append", "--output")
    elif options.pretend:
        raise SoundalikeError("--pretend needs --append")
    showing.check_output(options)
    given = sets.given(db, options, args, requested(db, options), whole=only_order)
    if only_order:
        _order(db, options, given)
    elif options.outliers:
        _outliers(db, options, given)
    else:
        _complete(db, options, given)


def _complete(db: Database, options: optparse.Values, given: Given) -> None:
    request = given.request if options.time is None else _timed(db, options, given)
    answer = suggest(db, request)
    showing.tell_seeds(db, answer)
    if not answer.choices:
        showing.tell_none(options, why_nothing(db, request))
    elif options.time and (note := shortfall(request.rules, answer.choices)):
        tell(note)
    ids = [choice.track.id for choice in answer.choices]
    slots = [*given.slots, *((i, True) for i in ids)]
    if options.order == "flow" and options.output:
        slots = [slots[place] for place in picking.in_flow(answer.collection, [*map(id_in, slots)])]
        ids.sort(key={id_in(slot): place for place, slot in enumerate(slots)}.__getitem__)
    elif options.order == "flow":
        after = id_in(given.slots[-1]) if options.append else None
        ids = [ids[place] for place in picking.in_flow(answer.collection, ids, after)]
    showing.write(db, options, slots, given.file)
    if options.pretend:
        tell(f"Would add {counted(len(ids), 'track')} to {shown(options.playlist)}.")
    elif options.append and given.append and ids:
        kept = showing.where_kept(given.append(ids))
        tell(f"Added {counted(len(ids), 'track')} to {shown(options.playlist)}.{kept}")
    showing.print_tracks(db, options, answer, ids)


def _timed(db: Database, options: optparse.Values, given: Given) -> Request:
    found = listings.with_ids(db, ids_in(given.slots))
    seconds = sum(
        (slot.seconds or 0) if isinstance(slot, Entry) else found[slot[0]].length
        for slot in given.slots
    )
    if (left := 60 * within("-t", options.time, 0) - seconds) <= 0:
        raise SoundalikeError(f"-t counts the set too: give more than {seconds / 60:,.0f} minutes")
    count = options.limit or MOST_FILTERED_RESULTS
    return given.request._replace(rules=replace(given.request.rules, count=count, seconds=left))


def _order(db: Database, options: optparse.Values, given: Given) -> None:
    answer = suggest(db, given.request._replace(seeds=ids_in(given.slots)), pick=lambda _: [])
    showing.tell_caveats(db, answer)
    order = picking.in_flow(answer.collection, [*map(id_in, given.slots)])
    slots = [given.slots[place] for place in order]
    showing.write(db, options, slots, given.file)
    showing.print_tracks(db, options, answer, ids_in(slots))


def _outliers(db: Database, options: optparse.Values, given: Given) -> None:
    refuse(options, "--outliers", *FOR_SUGGESTING, "--output")
    if options.combine == "model" or options.order == "flow":
        raise SoundalikeError("--outliers does not go with --combine model or --order flow")
    seeds, rules = ids_in(given.slots), given.request.rules
    count = options.limit or outliers.usual_count(len(seeds))
    request = given.request._replace(seeds=seeds, rules=replace(rules, count=count))
    answer = suggest(db, request, pick=picking.worst_fits)
    showing.tell_caveats(db, answer)
    showing.print_tracks(db, options, answer, [choice.track.id for choice in answer.choices])
