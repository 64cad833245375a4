"""`beet soundalike serve`."""

import optparse
import threading
import webbrowser
from collections.abc import Callable

from .. import limits
from ..api import Soundalike
from ..server import serving
from ..server.live import Live
from . import tell


def serve(soundalike: Soundalike, options: optparse.Values, args: list[str]) -> None:
    run_page(soundalike, host=options.host, port=options.port, browse=options.open)


def run_page(
    soundalike: Soundalike,
    *,
    host: str | None = None,
    port: int | None = None,
    browse: bool,
    list_files: Callable[[threading.Event], list[str]] | None = None,
) -> None:
    """With `list_files`, which `Live` explains, the analysis starts at once."""
    settings = soundalike.settings
    port = settings.port if port is None else limits.PORT.check("port", port)
    settings = settings._replace(host=host or settings.host, port=port)
    live = Live(
        Soundalike(soundalike.lib, notify=tell, settings=settings, resident=True), list_files
    )

    def announce(url: str) -> None:
        print(url, flush=True)
        tell("The playlist page is at that address. Ctrl-C stops it.")
        if list_files:
            live.start_analysis()
        if browse:
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()

    with serving.listen(settings) as listener:
        serving.serve(live, listener, announce)
