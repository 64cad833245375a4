"""`beet soundalike export`."""

import optparse

from ..library import archive
from ..library.database import Database
from ..phrases import counted, shown
from ..replacing import check_free
from . import analyze, tell
from .checks import one_file


def run(db: Database, options: optparse.Values, args: list[str]) -> None:
    path = one_file(args)
    check_free(path, replace=options.force)
    analyze.renew_keys(db)
    tell(f"Wrote the analyses of {counted(archive.export(db, path), 'track')} to {shown(path)}.")
