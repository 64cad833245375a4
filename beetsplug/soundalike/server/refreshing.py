"""Keep the analyses, the Subsonic server and the mixes up to date, for a server that stays on."""

from collections.abc import Callable
from datetime import date
from functools import partial

from ..api import Soundalike
from .jobs import message_of
from .live import Live


def keep_refreshing(live: Live) -> None:
    settings, stop = live.soundalike.settings, live.stopping
    # Mixes are drawn once a day, so that none changes while it is being played.
    published_on: dict[str, date] = {}
    written_on: dict[str, date] = {}

    def attempt(work: Callable[[], object], done_on: dict[str, date], name: str) -> None:
        try:
            if not stop.is_set():
                work()
                done_on[name] = today
        except Exception as error:
            live.report(message_of(error))

    while not stop.is_set():
        today = date.today()
        live.start_analysis()
        live.analysis.wait()
        if live.analysis.error:
            live.report(live.analysis.error)
        for name in settings.listeners:
            api = live.soundalike.of(name)
            if api.settings.subsonic:
                attempt(
                    partial(api.sync, mixes=published_on.get(name) != today), published_on, name
                )
            has_folder = api.settings.mix_folder or api.settings.playlist_folder
            if has_folder and written_on.get(name) != today:
                attempt(partial(_write_mixes, api), written_on, name)
        stop.wait(60 * settings.refresh_minutes)


def _write_mixes(api: Soundalike) -> None:
    api.write_mixes(api.mixes())
