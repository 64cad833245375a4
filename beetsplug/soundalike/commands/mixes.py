"""`beet soundalike mixes`."""

import optparse
from datetime import date

from beets import ui

from ..errors import SoundalikeError
from ..library import mixes
from ..library.database import Database
from ..phrases import counted, shown
from ..recommend.rules import Rules
from .checks import within

MOST_MIXES = 50
LONGEST_MIX = 500


def run(db: Database, options: optparse.Values, args: list[str]) -> None:
    count = within("-n", options.limit, 1, MOST_MIXES)
    seed = date.today().toordinal() if options.seed is None else within("--seed", options.seed, 0)
    tracks = within("--tracks", options.tracks, 1, LONGEST_MIX)
    drawn = mixes.draw(db, count=count, rules=Rules(tracks, db.settings.variety, shuffle_seed=seed))
    if not drawn:
        raise SoundalikeError("too few tracks for a mix: analyse more music")
    if options.numbered:
        drawn = [mix._replace(name=f"Mix {number}") for number, mix in enumerate(drawn, 1)]
    if options.pretend:
        lines = [f"{name}: {counted(len(ids), 'track')}" for name, ids in drawn]
    else:
        lines = list(map(shown, mixes.write(db, drawn)))
    ui.print_("\n".join(lines))
