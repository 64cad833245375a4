"""The commands' names and options. Every beets command loads this, so it imports nothing heavy.

To add a word after `beet soundalike`, list it in `ACTIONS` and write the function that it names.
A command of its own goes in `commands`.
"""

from __future__ import annotations

import optparse
import os
from functools import partial
from optparse import make_option as option
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from beets.exceptions import UserError
from beets.ui import Subcommand

from ..errors import SoundalikeError
from ..settings import DEFAULTS
from . import run

if TYPE_CHECKING:
    from collections.abc import Sequence

    from beets.library import Library
    from beets.ui import CommonOptionsParser

EXAMPLES = {
    "similar": "artist:Portishead title:Roads",
    "completeset": "--playlist run.m3u -o longer.m3u",
    "mix": "sounds:calm -t 90 -o calm.m3u",
    "journey": "--start title:Roads --end title:Porcelain",
}


class Action(NamedTuple):
    function: str
    """As "module:name". It takes a `Soundalike`, the options and the arguments."""
    help: str
    arguments: str = ""
    options: Sequence[optparse.Option] = ()


flag = partial(option, action="store_true")
number = partial(option, type="int", metavar="N")
PRETEND = flag("-p", "--pretend", help="only show what would be done")
LISTENER = option(
    "--listener", action="append", metavar="NAME", help="whose taste, if not the default"
)
YES = flag("-y", "--yes", help="do not ask")

ACTIONS = {
    "analyze": Action(
        "learning:analyze",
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
    "learn": Action(
        "learning:learn",
        "read playlists and history again, and refit the model",
        options=[LISTENER],
    ),
    "status": Action(
        "learning:status",
        "show what is analysed, what failed and why, and what was learned",
        options=[LISTENER],
    ),
    "evaluate": Action(
        "learning:evaluate",
        "measure how well each method does on this library",
        options=[
            option("--method", action="append", metavar="NAME", help="test only these"),
            option("--combine", metavar="HOW", help="in place of each method's default"),
            flag("--json", help="print JSON"),
            LISTENER,
        ],
    ),
    "serve": Action(
        "serve:serve",
        "run the playlist page",
        options=[
            number("--port", help="listen here; 0 is any free port"),
            option("--host", metavar="ADDRESS", help="all but loopback need a password"),
            flag("--open", help="open the page in a browser"),
        ],
    ),
    "mpd": Action(
        "mpd:mpd",
        "keep MPD's queue going with tracks like those that you chose",
        options=[number("--ahead", default=3, help="keep N tracks waiting (default: 3)"), LISTENER],
    ),
    "mixes": Action(
        "suggesting:mixes",
        "write the day's mixes to the playlist folder",
        options=[
            number("-n", dest="limit", default=5, help="how many mixes by taste (default: 5)"),
            number("--tracks", default=25, help="how many tracks in each (default: 25)"),
            number("--seed", help="draw by this number, not by the date"),
            flag("--numbered", help="name the files Mix 1, Mix 2 and so on, the same each day"),
            PRETEND,
            LISTENER,
        ],
    ),
    "forget": Action(
        "upkeep:forget",
        "clear the plays, skips and likes from the page and MPD",
        options=[YES, LISTENER],
    ),
    "tag": Action(
        "upkeep:tag",
        "propose a genre, another label, bpm or initial_key for tracks that lack one",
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
    "duplicates": Action(
        "duplicates:duplicates",
        "list files that hold the same recording, the best copy first",
        "[QUERY]",
        [
            option("-f", "--format", help="print with custom format"),
            option(
                "-p",
                "--path",
                dest="format",
                action="store_const",
                const="$path",
                help="print paths",
            ),
            flag("--json", help="print JSON"),
        ],
    ),
    "sync": Action(
        "sync:sync", "learn from a Subsonic server, and publish playlists to it", options=[LISTENER]
    ),
    "export": Action(
        "upkeep:export",
        "write the analyses to a file",
        "FILE",
        [flag("--force", help="replace the file")],
    ),
    "import": Action("upkeep:take_in", "take analyses from an exported file", "FILE"),
    "prune": Action(
        "upkeep:prune", "remove the analyses of tracks no longer in the library", options=[PRETEND]
    ),
    "uninstall": Action(
        "upkeep:uninstall",
        "write out the saved playlists, and remove this plugin's tables",
        options=[option("--to", metavar="FOLDER", help="where the playlists go"), YES],
    ),
}


def commands() -> list[Subcommand]:
    soundalike = Subcommand("soundalike", help="analyse the library for recommendations")
    soundalike.parser.usage = "%prog COMMAND [options]\n\nCommands:" + "".join(
        f"\n  {name:11}{action.help}" for name, action in ACTIONS.items()
    )
    soundalike.parser.disable_interspersed_args()
    soundalike.func = _run_action
    return [soundalike, similar(), _completeset(), _mix(), _journey()]


def _run_action(lib: Library, _: optparse.Values, args: list[str]) -> None:
    name = args[0].replace("analyse", "analyze") if args else None
    if name in {*EXAMPLES, "extend"}:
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
    run(action.function, lib, options, arguments)


def similar() -> Subcommand:
    command = _command("similar", "QUERY", "list what sounds like a track, album or artist")
    add = command.parser.add_option
    add("-a", "--album", action="store_true", help="match albums, and list albums")
    add("-t", "--time", type="float", metavar="MINUTES", help="list this much music")
    add("--artists", action="store_true", help="list artists")
    add("--same-album", action="store_true", default=False, help="allow the seeds' own albums")
    _add_listing(command.parser, "how many results (default: 10)")
    _add_suggesting(command.parser)
    return command


def _completeset() -> Subcommand:
    usage = "QUERY | --playlist FILE"
    command = _command("completeset", usage, "list what belongs with a set of tracks", "extend")
    add = command.parser.add_option
    add("--playlist", metavar="FILE", help="a playlist's file or name, or - for stdin")
    add("-t", "--time", type="float", metavar="MINUTES", help="bring the set to this length")
    add("--append", action="store_true", help="add the results to the playlist")
    add("--pretend", action="store_true", help="only show what --append would add")
    add("--outliers", action="store_true", help="list the tracks that fit the set least")
    add("--same-album", action="store_true", help=optparse.SUPPRESS_HELP)  # It always allows them.
    _add_listing(command.parser, "how many results (default: 10)")
    _add_suggesting(command.parser)
    return command


def _mix() -> Subcommand:
    command = _command("mix", "[QUERY]", "list a playlist from these tracks, or from all")
    add = command.parser.add_option
    add("-t", "--time", type="float", metavar="MINUTES", help="make it this long")
    add(
        "--familiar",
        type="float",
        metavar="0..1",
        help="the share of tracks that you have played and like (default: 0.75)",
    )
    add("--shape", metavar="HOW", help="let the energy rise, fall or peak")
    add("--order", default="flow", metavar="HOW", help="flow (default), dj or score")
    add("--seed", type="int", metavar="N", help="draw the same mix for the same N")
    _add_listing(command.parser, "how many tracks (default: 25)")
    command.parser.set_defaults(takes_several_listeners=True)
    return command


def _journey() -> Subcommand:
    command = _command("journey", "--start QUERY --end QUERY", "list a gradual path between songs")
    add = command.parser.add_option
    add("--start", action="append", metavar="QUERY", help="the first track")
    add("--end", action="append", metavar="QUERY", help="the last track")
    add("-t", "--time", type="float", metavar="MINUTES", help="make it about this long")
    _add_listing(command.parser, "how many tracks, with both ends (default: 12)")
    return command


def _command(name: str, usage: str, text: str, *aliases: str) -> Subcommand:
    command = Subcommand(name, help=text, aliases=aliases)
    command.func = partial(run, f"suggesting:{name}")
    command.parser.usage = f"%prog [options] {usage}"
    command.parser.description = f"{text.capitalize()}, as in: beet {name} {EXAMPLES[name]}"
    return command


def _add_listing(parser: CommonOptionsParser, limit_help: str) -> None:
    add = parser.add_option
    add("-n", "-l", "--limit", type="int", metavar="N", help=limit_help)
    add("--from", action="append", metavar="QUERY", help="take candidates only from this query")
    add(
        "--variety",
        type="float",
        metavar="0..1",
        help=f"how far results spread out (default: {DEFAULTS['variety']}, or the setting); "
        "0 is the plain ranking, with no filters",
    )
    add(LISTENER)
    parser.add_format_option()
    parser.add_path_option()
    add("--json", action="store_true", help="print a JSON array")
    add("-o", "--output", metavar="FILE", help="write an M3U playlist")
    add("--force", action="store_true", default=False, help="let -o replace a file")


def _add_suggesting(parser: optparse.OptionParser) -> None:
    add = parser.add_option
    flag = partial(add, action="store_true", default=False)
    add("--unlike", action="append", metavar="QUERY", help="steer away from these tracks")
    add("--per-artist", type="int", metavar="N", help="at most N tracks an artist; 0 is no limit")
    add("--min-match", type="float", metavar="P", help="stop below this match, from 0 to 1")
    flag("--versions", help="allow copies and other versions of a song")
    flag("--shuffle", help="make a fresh draw among the good results")
    add("--seed", type="int", metavar="N", help="shuffle, the same way for the same N")
    add("--order", default="score", metavar="HOW", help="score (default), flow or dj")
    flag("--explain", help="give each suggestion's closest seed, and why")

    advanced = parser.add_option_group("advanced")
    advanced.add_option(
        "--method",
        default="blend",
        metavar="NAME",
        help="blend (default), sound, dwa, content, artist, cooccurrence, hybrid, minhash or emd",
    )
    advanced.add_option(
        "--combine",
        metavar="HOW",
        help="how several seeds' distances become one: min, median, mean, soft or (emd) model",
    )


def refuse(options: optparse.Values, given: str, *others: str) -> None:
    for other in others:
        value = getattr(options, other.removeprefix("--").replace("-", "_"))
        if value is not None and value is not False:
            raise SoundalikeError(f"{given} does not go with {other}")


def one_file(args: list[str]) -> Path:
    if len(args) != 1:
        raise SoundalikeError("name one file")
    return user_path(args[0])


def user_path(text: str) -> Path:
    return Path(os.path.expanduser(text))  # Path.expanduser raises on "~name.m3u".
