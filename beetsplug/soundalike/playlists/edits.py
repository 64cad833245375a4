"""The edits of a saved playlist, as the JSON API spells them.

Edits name members by key, not by place, so that those of two clients can be applied in any order.
"""

from typing import Annotated

from msgspec import Meta, Struct

from ..limits import LONGEST_NAME, MOST_ENTRIES

Id = Annotated[int, Meta(ge=0, lt=2**53)]
Ids = Annotated[list[Id], Meta(max_length=MOST_ENTRIES)]
Name = Annotated[str, Meta(max_length=LONGEST_NAME)]


class Edit(Struct, tag_field="action", tag=str.lower, forbid_unknown_fields=True):
    pass


class Add(Edit):
    ids: Ids
    before: Id | None = None


class Dismiss(Edit):
    ids: Ids


class Move(Edit):
    key: Id
    before: Id | None = None


class Arrange(Edit):
    keys: Ids


class Remove(Edit):
    keys: Ids


class Restore(Edit):
    keys: Ids


class Keep(Edit):
    keys: Ids
    kept: bool = True


class Rename(Edit):
    name: Name


class Several(Edit):
    edits: Annotated[list[Arrange | Remove | Restore | Keep], Meta(max_length=10)]


AnyEdit = Add | Dismiss | Move | Arrange | Remove | Restore | Keep | Rename | Several
