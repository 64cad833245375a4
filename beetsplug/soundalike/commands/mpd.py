"""`beet soundalike mpd`."""

import optparse
import signal
from contextlib import closing, suppress

from .. import limits
from ..api import Soundalike
from ..mpd.address import Address
from ..mpd.connection import Connection
from ..mpd.follower import Follower
from ..phrases import one_line
from . import tell

AHEAD = limits.Limit(1, 50)


def mpd(soundalike: Soundalike, options: optparse.Values, args: list[str]) -> None:
    follower = Follower(
        soundalike,
        Connection(Address.read()),
        ahead=AHEAD.check("ahead", options.ahead),
        tell=tell,
        announce=lambda track: print(one_line(track.label), flush=True),
    )
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), closing(follower):
        follower.run()
