"""The words that follow `beet soundalike`, and their options."""

import keyword
import optparse
from collections.abc import Sequence
from functools import partial
from optparse import make_option as option
from typing import NamedTuple

from beets.exceptions import UserError


class Action(NamedTuple):
    help: str
    arguments: str = ""
    options: Sequence[optparse.Option] = ()


flag = partial(option, action="store_true")
number = partial(option, type="int", metavar="N")
PRETEND = flag("-p", "--pretend", help="only show what would be done")
YES = flag("-y", "--yes", help="do not ask")

ACTIONS = {
    "analyze": Action(
        "analyse what is new or changed, then update the model",
        "[QUERY]",
        [
            number("-j", "--jobs", help="use N cores, not all"),
            flag("--retry", help="try failed files again"),
            option("--scheduler", metavar="ADDRESS", help="analyse on this Dask cluster"),
            option(
                "--path-map",
                nargs=2,
                action="append",
                metavar="HERE THERE",
                help="the cluster's workers have this folder at another path",
            ),
        ],
    ),
    "learn": Action("read playlists and history again, and refit the model"),
    "status": Action("show what is analysed, what failed and why, and what was learned"),
    "evaluate": Action(
        "measure how well each method does on this library",
        options=[
            option("--method", action="append", metavar="NAME", help="test only these"),
            option("--combine", metavar="HOW", help="in place of each method's default"),
            flag("--json", help="print JSON"),
        ],
    ),
    "serve": Action(
        "run the playlist page",
        options=[
            number("--port", help="listen here; 0 is any free port"),
            option("--host", metavar="ADDRESS", help="all but loopback need a password"),
            flag("--open", help="open the page in a browser"),
        ],
    ),
    "mixes": Action(
        "write the day's mixes to the playlist folder",
        options=[
            number("-n", dest="limit", default=5, help="how many mixes (default: 5)"),
            number("--tracks", default=25, help="how many tracks in each (default: 25)"),
            number("--seed", help="draw by this number, not by the date"),
            flag("--numbered", help="name the files Mix 1, Mix 2 and so on, the same each day"),
            PRETEND,
        ],
    ),
    "tag": Action(
        "propose a genre or other label for tracks that lack one",
        "FIELD [QUERY]",
        [
            option(
                "--confidence",
                type="float",
                default=0.9,
                metavar="0.5..1",
                help="propose only what is this sure (default: 0.9)",
            ),
            flag("-w", "--write", help="write the files' tags (default: import.write)"),
            option("-W", "--nowrite", dest="write", action="store_false", help="do not write them"),
            YES,
            PRETEND,
        ],
    ),
    "export": Action(
        "write the analyses to a file", "FILE", [flag("--force", help="replace the file")]
    ),
    "import": Action("take analyses from an exported file", "FILE"),
    "prune": Action("remove the analyses of tracks no longer in the library", options=[PRETEND]),
    "uninstall": Action(
        "write out the saved playlists, and remove this plugin's tables",
        options=[option("--to", metavar="FOLDER", help="where the playlists go"), YES],
    ),
}


def parse_action(args: list[str]) -> tuple[str, optparse.Values, list[str]]:
    """Return the action's module, its options and its arguments."""
    name = args[0].replace("analyse", "analyze") if args else None
    if name in {"similar", "completeset", "extend", "journey"}:
        raise UserError(f"{name} is a command of its own: `beet {name}`")
    if name not in ACTIONS:
        wrong = f"{name} is no command of" if name else "give a command after"
        raise UserError(f"{wrong} `beet soundalike`: use one of {', '.join(ACTIONS)}")
    action = ACTIONS[name]
    parser = optparse.OptionParser(
        f"%prog [options] {action.arguments}",
        list(action.options),
        prog=f"beet soundalike {name}",
        description=action.help,
    )
    options, arguments = parser.parse_args(args[1:])
    if arguments and not action.arguments:
        raise UserError(f"{name} takes no arguments")
    return name + "_" * keyword.iskeyword(name), options, arguments
