"""`beet soundalike sync`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from beets import ui

from ..errors import SoundalikeError
from ..phrases import counted, listed

if TYPE_CHECKING:
    import optparse

    from ..api import Soundalike


def sync(soundalike: Soundalike, options: optparse.Values, args: list[str]) -> None:
    """With no listener named, the others who have an account follow the default one."""
    _sync(soundalike)
    failed = []
    for name, own in list(soundalike.settings.listeners.items())[1:]:
        if own.subsonic and not options.listener:
            ui.print_(f"\nFor {name}:")
            try:
                _sync(soundalike.of(name))
            except SoundalikeError as error:  # One wrong password must not hold up the rest.
                failed.append(f"for {name}, {error}")
    if failed:
        raise SoundalikeError("; ".join(failed))


def _sync(soundalike: Soundalike) -> None:
    pulled, published = soundalike.sync()
    matched = pulled.songs - len(pulled.unmatched)
    ui.print_(f"Matched {matched:,} of the server's {counted(pulled.songs, 'song')}.")
    if pulled.unmatched:
        ui.print_(listed("Not found in the library:", pulled.unmatched))
    listened = f"the plays or ratings of {counted(pulled.listened, 'track')}"
    ui.print_(f"Read {counted(pulled.playlists, 'playlist')}, and {listened}.")
    if not published:
        return
    for heading, names in (
        ("Published:", published.written),
        ("Removed:", published.removed),
        (
            "Not published, as a playlist that was made or edited elsewhere has the name:",
            published.blocked,
        ),
    ):
        if names:
            ui.print_(listed(heading, names))
