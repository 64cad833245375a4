"""`beet soundalike tag`."""

import optparse

from beets import ui
from beets.library import Item
from beets.util import syspath
from mediafile import MediaFile, UnreadableFileError

from ..errors import SoundalikeError
from ..library import items, tagging
from ..library.database import Database
from ..library.tagging import Proposal
from ..phrases import counted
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
        # Writing the item itself would also undo what other programs have put in the file.
        on_disk = Item.from_path(item.path)
        in_step, on_disk[field] = on_disk.mtime == mtime, new
        if on_disk.try_write() and in_step:
            item.mtime = on_disk.mtime
    item.store()


def _lacks(item: Item, field: str) -> bool:
    """Another program may have put a value in the file that beets has not read yet."""
    try:
        in_file = field in Item._media_fields and getattr(MediaFile(syspath(item.path)), field)
    except UnreadableFileError:
        return False
    return not in_file and not item.get(field)
