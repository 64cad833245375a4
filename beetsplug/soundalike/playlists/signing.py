"""Tell a file that this plugin wrote, and nobody has touched since, from all others."""

import unicodedata
from hashlib import sha256

MARK = b"#SOUNDALIKE-MIX:"


def signed(name: str, data: bytes) -> bytes:
    """The file's name counts too, so that renaming a mix keeps it."""
    normal = unicodedata.normalize("NFC", name).encode(errors="replace")
    return data + MARK + sha256(normal + data).hexdigest()[:32].encode() + b"\n"


def is_untouched(name: str, data: bytes) -> bool:
    return data == signed(name, data.rpartition(MARK)[0])
