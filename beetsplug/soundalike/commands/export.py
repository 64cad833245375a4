"""`beet soundalike export`."""

import optparse
import os

from ..errors import SoundalikeError
from ..library import archive
from ..library.database import Database
from ..phrases import counted, shown
from . import tell
from .checks import one_file


def run(db: Database, options: optparse.Values, args: list[str]) -> None:
    path = one_file(args)
    if os.path.lexists(path) and not options.force:
        raise SoundalikeError(f"{shown(path)} exists: add --force to replace it")
    tell(f"Wrote the analyses of {counted(archive.export(db, path), 'track')} to {shown(path)}.")
