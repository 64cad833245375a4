"""`beet journey`."""

import optparse
from functools import partial

from ..errors import SoundalikeError
from ..library import items, picking
from ..library.database import Database
from ..library.suggestions import Request, suggest
from ..recommend.journeys import MOST_TRACKS
from ..recommend.rules import Rules
from . import showing
from .checks import within
from .requesting import candidates_of, variety_of


def run(db: Database, options: optparse.Values, args: list[str]) -> None:
    if args or not (options.start and options.end):
        raise SoundalikeError("give one query after --start and one after --end, each in quotes")
    showing.check_output(options)
    starts, ends = (items.union(db, queries) for queries in (options.start, options.end))
    request = Request(
        sorted(starts | ends),
        Rules(within("-n", options.limit, 2, MOST_TRACKS), variety_of(db, options)),
        candidates=candidates_of(db, options),
    )
    answer = suggest(db, request, pick=partial(picking.journey, starts, ends))
    ids = [choice.track.id for choice in answer.choices]
    showing.tell_caveats(db, answer)
    showing.write(db, options, [(i, i not in {ids[0], ids[-1]}) for i in ids])
    showing.print_tracks(db, options, answer, ids)
