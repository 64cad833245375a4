"""`beet similar`."""

import optparse

from ..errors import SoundalikeError
from ..library import items
from ..library.database import Database
from .suggesting import suggest_and_show


def run(db: Database, options: optparse.Values, args: list[str]) -> None:
    if not "".join(args).strip():
        raise SoundalikeError("give a query for the seed, as in `beet similar title:Yesterday`")
    suggest_and_show(db, options, items.required_ids(db, args), same_album=options.same_album)
