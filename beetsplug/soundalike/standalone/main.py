"""Keep a private beets library for a folder, analyse it and serve the page."""

import argparse
import hashlib
import os
import shlex
import sys
from contextlib import suppress
from functools import partial
from importlib import metadata
from pathlib import Path
from threading import Event

import beets
import confuse
import platformdirs
import yaml
from beets import plugins, ui
from beets.library import Library

from ..api import Soundalike
from ..commands import options as command_options
from ..commands import tell
from ..commands.options import ACTIONS, user_path
from ..errors import OptionError, SoundalikeError, using_library
from ..phrases import counted, listed
from . import folders
from .folders import turn_at

USAGE = "%(prog)s [options] FOLDER [QUERY] | --demo [QUERY]"
CONFIG = {
    "plugins": ["soundalike"],
    "create_backup_before_migrations": False,  # All in it comes from the files.
    "import": {"copy": False, "write": False, "autotag": False},
}


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="soundalike",
        usage=USAGE,
        description="Analyse a folder of music and open the playlist page. Audio files are only "
        "read. With a query, such as a title, print what sounds like it instead: the options of "
        "`beet similar`, such as -n 20 and -o list.m3u, then apply.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("--demo", action="store_true", help="use a small synthesised collection")
    add("--port", type=int, metavar="N", help="listen here; 0 is any free port")
    add("--no-browser", action="store_true", help="only print the page's address")
    add("--version", action="version", version=metadata.version("beets-soundalike"))
    options, words = parser.parse_known_args()
    try:
        with using_library():
            _run(options, words)
    except OptionError as error:
        sys.exit(f"error: --{error}")
    except (OSError, SoundalikeError, confuse.ConfigError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def _run(options: argparse.Namespace, words: list[str]) -> None:
    similar = command_options.similar().parser
    similar.usage = USAGE.replace("(prog)s", "prog")
    _, arguments = similar.parse_args(list(words))  # Refuses a mistake before any analysis.
    if options.demo:
        folder = _demo_folder(arguments)
    else:
        folder = _given_folder(arguments)
        words.remove(arguments.pop(0))
    if words and not arguments:
        raise SoundalikeError(f"{words[0]} needs a query, such as a title")
    folder = _as_first_spelled(folder)
    soundalike = _private_library(folder, is_demo=options.demo)
    hint = f"To use `beet` on this library, set BEETSDIR={shlex.quote(os.environ['BEETSDIR'])}"
    if words:
        _list_files(folder, Event())
        soundalike.analyse()
        try:
            ui.main(["similar", *words])
        except SystemExit as ending:
            if ending.code == 1:  # The message may name a `beet` command.
                tell(hint)
            raise
        return
    from ..commands.serve import run_page

    tell(hint)
    # With no terminal nobody is watching, and with no screen the browser would take the terminal.
    has_screen = sys.platform != "linux" or bool({"DISPLAY", "WAYLAND_DISPLAY"} & {*os.environ})
    browse = not options.no_browser and sys.stdout.isatty() and has_screen
    run_page(soundalike, port=options.port, browse=browse, list_files=partial(_list_files, folder))


def _home() -> Path:
    return Path(os.environ.get("SOUNDALIKE_HOME") or platformdirs.user_data_dir("soundalike"))


def _demo_folder(words: list[str]) -> Path:
    from . import demo

    if words and os.sep in words[0] and user_path(words[0]).is_dir():
        raise SoundalikeError("give either a folder or --demo")
    folder = (_home() / "demo").resolve()
    demo.write_collection(folder)
    return folder


def _given_folder(words: list[str]) -> Path:
    if not words:
        raise SoundalikeError("give a folder of music, or --demo: see `soundalike --help`")
    if not (folder := user_path(words[0]).resolve()).is_dir():
        cure = f": did you mean `beet soundalike {words[0]}`?" if words[0] in ACTIONS else ""
        raise SoundalikeError(f"{words[0]} is not a folder{cure}")
    if not any(folders.audio_in(folder)):
        raise SoundalikeError(f"found no music in {folder}")
    return folder


def _private_folder(folder: Path) -> Path:
    return _home() / "libraries" / hashlib.sha256(bytes(folder)).hexdigest()[:16]


def _as_first_spelled(folder: Path) -> Path:
    """On a disk that ignores case, `~/music` has the library that was made for `~/Music`."""
    if _private_folder(folder).exists():
        return folder
    for config in sorted(_home().glob("libraries/*/config.yaml")):
        with suppress(OSError, confuse.ConfigError, KeyError):
            known = Path(confuse.load_yaml(str(config))["directory"])
            if known.samefile(folder) and _private_folder(known) == config.parent:
                return known
    return folder


def _private_library(folder: Path, *, is_demo: bool) -> Soundalike:
    private = _private_folder(folder)
    private.mkdir(parents=True, exist_ok=True)
    # beets reads its configuration on first use, and from this folder alone.
    os.environ["BEETSDIR"] = str(private)
    with turn_at(private / "opening.lock", Event()):
        if not (config := private / "config.yaml").exists():
            settings = {"playlists": str(folder)} | ({"musicnn": False} if is_demo else {})
            own = {"directory": str(folder), "soundalike": settings}
            config.write_text(yaml.safe_dump(CONFIG | own), "utf-8")
        plugins.load_plugins()
        if is_demo:  # Also for a demo from before the setting.
            beets.config["soundalike"]["musicnn"] = False

        lib = Library(private / "library.db", str(folder))
        plugins.send("library_opened", lib=lib)
        return Soundalike(lib, notify=tell)


def _list_files(folder: Path, stop: Event) -> list[str]:
    """Make the library list what the folder holds, and return the files that beets cannot read."""
    private, unreadable = _private_folder(folder), []
    with using_library(), turn_at(private / "listing.lock", stop):
        # This may run in a thread, which needs a Library of its own.
        steps = folders.mirror(Library(private / "library.db", str(folder)), folder)
        while not stop.is_set() and (paths := next(steps, None)) is not None:
            unreadable += paths
    if unreadable and not stop.is_set():
        tell(listed(f"Could not read the tags of {counted(len(unreadable), 'file')}:", unreadable))
    return unreadable
