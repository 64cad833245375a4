"""`beet soundalike import`."""

import optparse

from ..library import archive
from ..library.database import Database
from ..phrases import counted
from . import analyze, tell
from .checks import one_file


def run(db: Database, options: optparse.Values, args: list[str]) -> None:
    added, total = archive.load(db, one_file(args))
    tell(f"Read the analyses of {counted(total, 'track')}, of which {added:,} are new here.")
    analyze.analyse_items(db, None, known_only=True)
