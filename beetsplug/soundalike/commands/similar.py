"""`beet similar`."""

import optparse

from ..errors import SoundalikeError
from ..library import items
from ..library.database import Database
from .suggesting import requested, suggest_and_show


def run(db: Database, options: optparse.Values, args: list[str]) -> None:
    if not "".join(args).strip():
        raise SoundalikeError("give a query for the seed, as in `beet similar title:Yesterday`")
    seeds = items.required_ids(db, args)
    suggest_and_show(db, options, requested(db, options, seeds, same_album=options.same_album))
