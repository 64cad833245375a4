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
from ..settings import DEFAULTS
from . import open_database
from .actions import ACTIONS, parse_action

if TYPE_CHECKING:
    from beets.library import Library
    from beets.ui import CommonOptionsParser

EXAMPLES = {
    "similar": "artist:Portishead title:Roads",
    "completeset": "--playlist run.m3u -o longer.m3u",
    "journey": "--start title:Roads --end title:Porcelain",
}


def commands() -> list[Subcommand]:
    soundalike = Subcommand("soundalike", help="analyse the library for recommendations")
    soundalike.parser.usage = "%prog COMMAND [options]\n\nCommands:" + "".join(
        f"\n  {name:11}{action.help}" for name, action in ACTIONS.items()
    )
    soundalike.parser.disable_interspersed_args()
    soundalike.func = lambda lib, _, args: _run(lib, *parse_action(args))
    return [soundalike, similar(), _completeset(), _journey()]


def similar() -> Subcommand:
    command = _command("similar", "QUERY", "list what sounds like a track, album or artist")
    add = command.parser.add_option
    add("-a", "--album", action="store_true", help="match albums, and list albums")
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


def _journey() -> Subcommand:
    command = _command("journey", "--start QUERY --end QUERY", "list a gradual path between songs")
    add = command.parser.add_option
    add("--start", action="append", metavar="QUERY", help="the first track")
    add("--end", action="append", metavar="QUERY", help="the last track")
    _add_listing(command.parser, "how many tracks, with both ends (default: %default)")
    command.parser.set_default("limit", 12)
    return command


def _command(name: str, usage: str, text: str, *aliases: str) -> Subcommand:
    command = Subcommand(name, help=text, aliases=aliases)
    command.func = lambda lib, options, args: _run(lib, name, options, args)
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
    flag("--versions", help="allow copies and other versions of a song")
    flag("--shuffle", help="make a fresh draw among the good results")
    add("--seed", type="int", metavar="N", help="shuffle, the same way for the same N")
    add("--order", default="score", metavar="HOW", help="score (default), or flow for listening")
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


def _run(lib: Library, module: str, options: optparse.Values, args: list[str]) -> None:
    from ..library.database import explained_errors

    try:
        with explained_errors():
            import_module(f".{module}", __package__).run(open_database(lib), options, args)
    except SoundalikeError as error:
        raise UserError(str(error)) from error
    except BrokenPipeError:
        raise  # beets ends quietly on this.
    except OSError as error:
        raise UserError(str(error)) from error
    except KeyboardInterrupt:
        sys.exit(130)  # beets would report success.
