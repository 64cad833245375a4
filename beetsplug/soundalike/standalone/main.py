"""Keep a private beets library for a folder, analyse it and show suggestions."""

import argparse
import hashlib
import os
import shlex
import sys
from pathlib import Path

import beets
import platformdirs
import yaml
from beets import ui
from beets.library import Library

from ..commands import analyze, counted, listed, open_database, tell, user_path
from ..errors import SoundalikeError
from ..library import files, folders
from ..library.database import Database
from ..library.suggestions import Request, suggest
from ..recommend.rules import Rules
from ..settings import DEFAULTS

CONFIG = {
    "plugins": ["soundalike"],
    "create_backup_before_migrations": False,  # All in it comes from the files.
    "import": {"copy": False, "write": False, "autotag": False},
}


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="soundalike",
        usage="%(prog)s FOLDER [QUERY ...] | --demo [QUERY ...]",
        description="Analyse a folder of music and suggest tracks that sound alike. "
        "The files are only read.",
    )
    parser.add_argument(
        "words", nargs="*", metavar="FOLDER [QUERY]", help="the music, and words that pick the seed"
    )
    parser.add_argument("--demo", action="store_true", help="use a small synthesised collection")
    options = parser.parse_intermixed_args()
    if not options.demo and not options.words:
        parser.error("give a folder of music, or --demo")
    try:
        folder = _demo_folder() if options.demo else user_path(options.words.pop(0))
        _recommend(folder.resolve(), options.words)
    except (OSError, SoundalikeError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def _home() -> Path:
    return Path(os.environ.get("SOUNDALIKE_HOME") or platformdirs.user_data_dir("soundalike"))


def _demo_folder() -> Path:
    from . import demo

    folder = _home() / "demo"
    demo.write_collection(folder)
    return folder


def _recommend(folder: Path, query: list[str]) -> None:
    if not folder.is_dir():
        raise SoundalikeError(f"{folder} is not a folder")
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
    beets.config["soundalike"].add(DEFAULTS)

    lib = Library(private / "library.db", str(folder))
    if unreadable := folders.mirror(lib, folder):
        tell(listed(f"Could not read the tags of {counted(len(unreadable), 'file')}:", unreadable))
    db = open_database(lib)
    if not files.coverage(db).tracks:
        raise SoundalikeError(f"found no music in {folder}")
    analyze.analyse_items(db, None)
    tell(f"For every option: BEETSDIR={shlex.quote(str(private))} beet similar --help")
    ui.main(["similar", *(query or _sample(db))])


def _sample(db: Database) -> list[str]:
    """Arguments that ask about one track, and get an answer even in a small folder."""
    ready = [file.item_id for file in files.survey(db) if file.analysis_id]
    if not ready:
        raise SoundalikeError("none of the files could be analysed")
    seed = ready[len(ready) // 2]
    filtered = suggest(db, Request([seed], Rules(same_album=False))).choices
    return [f"id:{seed}", *([] if filtered else ["--variety", "0"])]
