"""`beet soundalike prune`."""

import optparse

from ..library import upkeep
from ..library.database import Database
from ..phrases import counted
from . import tell


def run(db: Database, options: optparse.Values, args: list[str]) -> None:
    orphans = upkeep.orphans(db)
    if orphans and not options.pretend:
        upkeep.prune(db, orphans)
    done = "Would remove" if options.pretend else "Removed"
    tell(f"{done} the analyses of {counted(len(orphans), 'track')} no longer in the library.")
