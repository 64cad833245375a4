"""The commands' names and options, and the one place where errors become messages."""

from __future__ import annotations

import optparse
import sys
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

from beets.exceptions import UserError
from beets.ui import Subcommand

from ..errors import SoundalikeError
from . import open_database

if TYPE_CHECKING:
    from beets.library import Library

ACTIONS = {
    "analyze": "analyse what is new or changed, then update the model",
    "learn": "read playlists and history again, and refit the model",
    "status": "show what is analysed, what failed and why, and what was learned",
    "evaluate": "measure how well each method does on this library",
    "serve": "run the playlist page",
}


def commands() -> list[Subcommand]:
    similar = _suggesting(
        Subcommand("similar", help="list what sounds like a track, album or artist")
    )
    similar.parser.usage = "%prog [options] QUERY"

    completeset = Subcommand(
        "completeset", help="list what belongs with a set of tracks", aliases=["extend"]
    )
    completeset.parser.usage = "%prog [options] QUERY | --playlist FILE"
    completeset.parser.add_option(
        "--playlist", metavar="FILE", help="a playlist file, or a saved playlist's name"
    )

    soundalike = Subcommand("soundalike", help="analyse the library for recommendations")
    soundalike.parser.usage = "%prog COMMAND [options]\n\nCommands:" + "".join(
        f"\n  {name:10}{text}" for name, text in ACTIONS.items()
    )
    soundalike.parser.disable_interspersed_args()
    soundalike.func = _run_action
    return [soundalike, similar, _suggesting(completeset)]


def _suggesting(command: Subcommand) -> Subcommand:
    command.func = partial(_run, command.name)
    parser = command.parser
    add = parser.add_option
    add(
        "-n",
        "-l",
        "--limit",
        type="int",
        default=10,
        metavar="N",
        help="how many results (default: 10)",
    )
    query = partial(add, action="append", metavar="QUERY")
    query("--from", dest="sources", help="take candidates only from this query")
    query("--unlike", help="steer away from these tracks")
    add(
        "--variety",
        type="float",
        metavar="0..1",
        help="how far results spread out; 0 is the plain ranking, with no filters",
    )
    add("--per-artist", type="int", metavar="N", help="at most N tracks an artist; 0 is no limit")
    flag = partial(add, action="store_true", default=False)
    flag("--same-album", help="allow tracks from the seeds' albums")
    flag("--versions", help="allow copies and other versions of a song")
    flag("--shuffle", help="make a fresh draw among the good results")
    add("--seed", type="int", metavar="N", help="shuffle, the same way for the same N")
    parser.add_format_option(target="item")
    parser.add_path_option()
    flag("--explain", help="give each suggestion's closest seed, and why")
    flag("--json", help="print a JSON array")
    add("-o", "--output", metavar="FILE", help="write an M3U playlist")
    flag("--force", help="let -o replace a file")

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
    return command


def _run_action(lib: Library, _: optparse.Values, args: list[str]) -> None:
    name = args[0].replace("analyse", "analyze") if args else None
    if name not in ACTIONS:
        raise UserError(f"give a command after `beet soundalike`: {', '.join(ACTIONS)}")
    parser = optparse.OptionParser(prog=f"beet soundalike {name}", description=ACTIONS[name])
    if name == "analyze":
        parser.usage = "%prog [options] [QUERY]"
        parser.add_option("-j", "--jobs", type="int", metavar="N", help="use N cores, not all")
        parser.add_option("--retry", action="store_true", help="try failed files again")
    elif name == "evaluate":
        parser.add_option("--method", action="append", metavar="NAME", help="test only these")
        parser.add_option("--combine", metavar="HOW", help="in place of each method's default")
        parser.add_option("--json", action="store_true", help="print JSON")
    elif name == "serve":
        parser.add_option("--port", type="int", metavar="N", help="listen here; 0 is any free port")
        parser.add_option("--host", metavar="ADDRESS", help="all but loopback need a password")
        parser.add_option("--open", action="store_true", help="open the page in a browser")
    _run(name, lib, *parser.parse_args(args[1:]))


def _run(name: str, lib: Library, options: optparse.Values, args: list[str]) -> None:
    from ..library.database import explained_errors

    try:
        with explained_errors():
            import_module(f".{name}", __package__).run(open_database(lib), options, args)
    except SoundalikeError as error:
        raise UserError(str(error)) from error
    except KeyboardInterrupt:
        sys.exit(130)  # beets would report success.
