"""What is stored that tells copies of a recording from other tracks."""

from collections.abc import Iterable
from typing import NamedTuple

from . import old_keys
from .database import IN_LIST, Database, id_list


class Recording(NamedTuple):
    analysis_id: int
    seconds: float
    fingerprint: bytes
    has_variable_rate: bool
    """Whether it is an MP3 that is not known to have a constant one."""
    item_ids: list[int]


def recordings(db: Database, item_ids: Iterable[int] | None = None) -> list[Recording]:
    """The analyses of these items, or of all, the shortest first."""
    some, values = ("1", []) if item_ids is None else (f"item_id {IN_LIST}", [id_list(item_ids)])
    rows = db.rows(
        f"""SELECT a.id, seconds, fingerprint, item_id,
                format IS 'MP3' AND bitrate_mode IS NOT 'CBR'
            FROM {db.linked} JOIN soundalike_analyses a ON a.id = analysis_id WHERE {some}""",
        *values,
    )
    unsure = old_keys.holders(db)  # Release 0.1.0 gave some different recordings one analysis.
    found: dict[int, Recording] = {}
    for analysis_id, seconds, fingerprint, item_id, is_variable in rows:
        if item_id in unsure:
            continue
        if analysis_id not in found:
            found[analysis_id] = Recording(analysis_id, seconds, fingerprint, is_variable, [])
        found[analysis_id].item_ids.append(item_id)
    return sorted(found.values(), key=lambda one: one.seconds)
