"""Thin commands over `Soundalike`, and the one place where their errors become messages."""

from __future__ import annotations

import gc
import pkgutil
import sys
from typing import TYPE_CHECKING

from beets.exceptions import UserError

from ..errors import OptionError, SoundalikeError, using_library

if TYPE_CHECKING:
    import optparse

    from beets.library import Library

# The options that are not spelled as `Soundalike` names them.
FLAGS = {"n": "-n", "minutes": "-t", "shuffle": "--seed"}


def run(function: str, lib: Library, options: optparse.Values, args: list[str]) -> None:
    """A command's module is loaded only when it runs."""
    # All that beets has loaded stays to the end. Sweeping it for garbage takes a tenth of a query.
    gc.freeze()
    from ..api import Soundalike

    try:
        with using_library():
            command = pkgutil.resolve_name(f"{__name__}.{function}")
            first, *others = getattr(options, "listener", None) or [None]
            if others and not getattr(options, "takes_several_listeners", False):
                raise OptionError("listener", "can be repeated only for `beet mix`")
            command(Soundalike(lib, notify=tell, listener=first), options, args)
    except OptionError as error:
        flag = FLAGS.get(error.option, f"--{error.option.replace('_', '-')}")
        raise UserError(f"{flag} {error.problem}") from error
    except BrokenPipeError:
        raise  # beets ends quietly on this.
    except (SoundalikeError, OSError) as error:
        raise UserError(str(error)) from error
    except KeyboardInterrupt:
        sys.exit(130)  # beets would report success.


def tell(message: str) -> None:
    """Write to stderr, which leaves stdout to the results."""
    print(message, file=sys.stderr)
