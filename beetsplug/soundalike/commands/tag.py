"""`beet soundalike tag`."""

import optparse
from pathlib import Path

from beets import ui
from beets.library import Item
from beets.util import syspath

from ..errors import SoundalikeError
from ..library import filetags, items, tagging
from ..library.database import Database
from ..library.tagging import Proposal
from ..phrases import counted, shown
from . import tell
from .checks import within


def run(db: Database, options: optparse.Values, args: list[str]) -> None:
    if not args:
        raise SoundalikeError("name the field, as in `beet soundalike tag genre`")
    within("--confidence", options.confidence, 0.5, 1)
    field = tagging.field_named(args[0])
    wanted = set(items.required_ids(db, args[1:])) if args[1:] else None
    proposals, lacking = tagging.proposals(db, field, wanted, options.confidence)
    found = {item.id: item for item in items.fetch(db, [one.item_id for one in proposals])}
    proposals = [p for p in proposals if p.item_id in found and _lacks(found[p.item_id], field)]
    tell(f"Sure enough of {len(proposals):,} of {counted(lacking, 'track')} with no {field}.")

    def show(proposal: Proposal) -> None:
        ui.print_(format(found[proposal.item_id]))
        ui.print_(f"  {field}: {proposal.value} ({proposal.confidence:.0%} sure)")

    for proposal in proposals:
        show(proposal)
    if options.pretend or not proposals:
        return
    write = ui.should_write(options.write)
    prompt = "Really modify" + " and write tags" * write
    accepted = proposals if options.yes else ui.input_select_objects(prompt, proposals, show)
    tagging.remember(db, field, accepted)
    for item_id, value, _ in accepted:
        # Read again, as the library may have changed while the question was open.
        item = db.lib.get_item(item_id)
        if item and item.path == found[item_id].path and _lacks(item, field):
            _set(item, field, value, write=write)


def _set(item: Item, field: str, value: str, *, write: bool) -> None:
    new = [value] if isinstance(item.get(field), list) else value
    mtime, item[field] = item.mtime, new
    if write and field in Item._media_fields:
        in_step = item.current_mtime() == mtime
        try:
            filetags.add(_file_of(item), field, new)
        except SoundalikeError as error:
            tell(f"{shown(item.path)} is unchanged, and only beets has its {field}: {error}")
        else:
            if in_step:  # Otherwise `beet update` has yet to read another program's changes.
                item.mtime = item.current_mtime()
    item.store()


def _lacks(item: Item, field: str) -> bool:
    """Another program may have put a value in the file that beets has not read yet."""
    if item.get(field):
        return False
    return field not in Item._media_fields or filetags.lacks(_file_of(item), field)


def _file_of(item: Item) -> Path:
    return Path(syspath(item.path))
