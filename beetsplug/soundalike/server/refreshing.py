"""Keep the analyses, the Subsonic server and the mixes up to date, for a server that stays on."""

from collections.abc import Callable
from datetime import date
from functools import partial

from .jobs import message_of
from .live import Live


def keep_refreshing(live: Live) -> None:
    api, settings, stop = live.soundalike, live.soundalike.settings, live.stopping
    # Mixes are drawn once a day, so that none changes while it is being played.
    published_on = written_on = None

    def succeeds(work: Callable[[], object]) -> bool:
        try:
            if not stop.is_set():
                work()
        except Exception as error:
            live.report(message_of(error))
            return False
        return True

    while not stop.is_set():
        today = date.today()
        live.start_analysis()
        live.analysis.wait()
        if live.analysis.error:
            live.report(live.analysis.error)
        if settings.subsonic and succeeds(partial(api.sync, mixes=published_on != today)):
            published_on = today
        has_folder = settings.mix_folder or settings.playlist_folder
        if has_folder and written_on != today and succeeds(lambda: api.write_mixes(api.mixes())):
            written_on = today
        stop.wait(60 * settings.refresh_minutes)
