"""Keep a private beets library for a folder, analyse it and serve the page."""

import argparse
import hashlib
import os
import shlex
import sys
from functools import partial
from pathlib import Path
from threading import Event

import confuse
import platformdirs
import yaml
from beets import plugins, ui
from beets.library import Library

from ..commands import analyze, listed, open_database, tell
from ..commands.checks import user_path
from ..errors import SoundalikeError
from ..library import folders
from ..library.database import Database, explained_errors
from ..phrases import counted

CONFIG = {
    "plugins": ["soundalike"],
    "create_backup_before_migrations": False,  # All in it comes from the files.
    "import": {"copy": False, "write": False, "autotag": False},
}


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="soundalike",
        usage="%(prog)s [options] FOLDER [QUERY ...] | --demo [QUERY ...]",
        description="Analyse a folder of music and open the playlist page. With a query, "
        "print what sounds like it instead. Audio files are only read.",
    )
    add = parser.add_argument
    add("words", nargs="*", metavar="FOLDER [QUERY]", help="the music, and words that pick a seed")
    add("--demo", action="store_true", help="use a small synthesised collection")
    add("--port", type=int, metavar="N", help="listen here; 0 is any free port")
    add("--no-browser", action="store_true", help="only print the page's address")
    options = parser.parse_intermixed_args()
    if not options.demo and not options.words:
        parser.error("give a folder of music, or --demo")
    try:
        with explained_errors():
            _run(options)
    except (OSError, SoundalikeError, confuse.ConfigError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def _run(options: argparse.Namespace) -> None:
    folder = (_demo_folder() if options.demo else user_path(options.words.pop(0))).resolve()
    db = _private_library(folder)
    if options.words:
        _update(db, folder, Event())
        ui.main(["similar", *options.words])
        return
    from ..commands import serve  # Every worker loads this module, and needs no server.

    db = serve.for_serving(db, None, options.port)
    # With no terminal nobody is watching, and with no screen the browser would take the terminal.
    has_screen = sys.platform != "linux" or bool({"DISPLAY", "WAYLAND_DISPLAY"} & {*os.environ})
    browse = not options.no_browser and sys.stdout.isatty() and has_screen
    serve.serve(db, partial(_update, db, folder), browse=browse, analyse_now=True)


def _home() -> Path:
    return Path(os.environ.get("SOUNDALIKE_HOME") or platformdirs.user_data_dir("soundalike"))


def _demo_folder() -> Path:
    from . import demo

    folder = _home() / "demo"
    demo.write_collection(folder)
    return folder


def _private_library(folder: Path) -> Database:
    if not folder.is_dir():
        raise SoundalikeError(f"{folder} is not a folder")
    if not any(folders.audio_in(folder)):
        raise SoundalikeError(f"found no music in {folder}")
    private = _home() / "libraries" / hashlib.sha256(bytes(folder)).hexdigest()[:16]
    private.mkdir(parents=True, exist_ok=True)
    # beets reads its configuration on first use, and from this folder alone.
    os.environ["BEETSDIR"] = str(private)
    if not (config := private / "config.yaml").exists():
        config.write_text(
            yaml.safe_dump(
                {**CONFIG, "directory": str(folder), "soundalike": {"playlists": str(folder)}}
            ),
            "utf-8",
        )
    plugins.load_plugins()

    tell(f"For every option: BEETSDIR={shlex.quote(str(private))} beet similar --help")
    lib = Library(private / "library.db", str(folder))
    plugins.send("library_opened", lib=lib)
    return open_database(lib)


def _update(db: Database, folder: Path, stop: Event) -> None:
    unreadable = []
    with explained_errors():
        for paths in folders.mirror(db.lib, folder):
            unreadable += paths
            if stop.is_set():
                return
    if unreadable:
        tell(listed(f"Could not read the tags of {counted(len(unreadable), 'file')}:", unreadable))
    analyze.analyse_items(db, None, stop=stop)
