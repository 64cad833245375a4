"""`beet soundalike serve`."""

import optparse
import threading
import webbrowser
from collections.abc import Sequence

from ..library.database import Database, SharedDatabase
from ..server import serving
from ..server.live import Analyse, Live
from ..settings import HIGHEST_PORT
from . import analyze, tell
from .checks import within


def run(db: Database, options: optparse.Values, args: list[str]) -> None:
    shared = for_serving(db, options.host, options.port)
    serve(shared, lambda stop: analyze.analyse_items(shared, None, stop=stop), browse=options.open)


def for_serving(db: Database, host: str | None, port: int | None) -> Database:
    port = db.settings.port if port is None else within("--port", port, 0, HIGHEST_PORT)
    return SharedDatabase(db.lib, db.settings._replace(host=host or db.settings.host, port=port))


def serve(
    db: Database,
    analyse: Analyse,
    *,
    browse: bool,
    analyse_now: bool = False,
    unreadable: Sequence[str] = (),
) -> None:
    """`unreadable` lists the files that beets has no item for, and `analyse` may change it."""
    live = Live(db, analyse)

    def announce(url: str) -> None:
        print(url, flush=True)
        tell("The playlist page is at that address. Ctrl-C stops it.")
        if analyse_now:
            live.start_analysis()
        if browse:
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()

    with serving.listen(db.settings) as listener:
        serving.serve(live, unreadable, listener, announce)
