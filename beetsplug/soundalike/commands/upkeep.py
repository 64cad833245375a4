"""`beet soundalike tag`, `export`, `import`, `prune` and `uninstall`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import beets
from beets import ui

from ..errors import SoundalikeError
from ..phrases import counted, shown
from . import tell
from .options import one_file, user_path

if TYPE_CHECKING:
    import optparse

    from ..api import Soundalike
    from ..engine.labels import Proposal

PLAYLISTS_FOLDER = "Soundalike Playlists"


def tag(soundalike: Soundalike, options: optparse.Values, args: list[str]) -> None:
    if not args:
        raise SoundalikeError("name the field, as in `beet soundalike tag genre`")
    labeller = soundalike.labeller(args[0])
    wanted = set(soundalike.ids(args[1:])) if args[1:] else None
    proposals, lacking = labeller.propose(wanted, options.confidence)
    unlabelled = f"{counted(lacking, 'track')} with no {labeller.field}"
    tell(f"Sure enough of {len(proposals):,} of {unlabelled}.")

    def show(proposal: Proposal) -> None:
        ui.print_(format(proposal.item))
        sure = "measured" if proposal.confidence is None else f"{proposal.confidence:.0%} sure"
        ui.print_(f"  {labeller.field}: {proposal.value} ({sure})")

    for proposal in proposals:
        show(proposal)
    if options.pretend or not proposals:
        return
    write = ui.should_write(options.write)
    prompt = "Really modify and write tags" if write else "Really modify"
    accepted = proposals if options.yes else ui.input_select_objects(prompt, proposals, show)
    for problem in labeller.apply(accepted, write=write):
        tell(problem)


def forget(soundalike: Soundalike, options: optparse.Values, args: list[str]) -> None:
    question = "Really clear the plays, skips and likes from the page and MPD? (y/n)"
    if options.yes or ui.input_yn(question, require=True):
        tell(f"Cleared the record of {counted(soundalike.forget(), 'track')}.")


def export(soundalike: Soundalike, options: optparse.Values, args: list[str]) -> None:
    count = soundalike.upkeep.export(path := one_file(args), replace=options.force)
    tell(f"Wrote the analyses of {counted(count, 'track')} to {shown(path)}.")


def take_in(soundalike: Soundalike, options: optparse.Values, args: list[str]) -> None:
    soundalike.upkeep.take_in(one_file(args))


def prune(soundalike: Soundalike, options: optparse.Values, args: list[str]) -> None:
    count = soundalike.upkeep.prune(pretend=options.pretend)
    done = "Would remove" if options.pretend else "Removed"
    tell(f"{done} the analyses of {counted(count, 'track')} no longer in the library.")


def uninstall(soundalike: Soundalike, options: optparse.Values, args: list[str]) -> None:
    version, saved = soundalike.saved.version(), soundalike.upkeep.count_saved()
    parent = soundalike.settings.playlist_folder or Path(beets.config.config_dir())
    folder = user_path(options.to) if options.to else parent / PLAYLISTS_FOLDER
    tell("This removes every analysis, and all that was learned or recorded, from the library.")
    if saved:
        tell(f"It first writes {counted(saved, 'saved playlist')} to {shown(folder)}.")
    if options.yes or ui.input_yn("Really uninstall? (y/n)", require=True):
        soundalike.upkeep.uninstall(folder, version)
        tell("Done. Now take soundalike out of `plugins` in your configuration.")
