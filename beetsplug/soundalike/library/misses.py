"""Say what to do about a query that matches no track."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ..errors import SoundalikeError
from ..playlists import EXTENSIONS
from . import items, listings
from .browsing.catalogue import Catalogue
from .browsing.search import Search
from .database import Database


def cure_for(db: Database, parts: Sequence[str]) -> str:
    if db.is_empty():
        return "add music with `beet import`"
    if len(parts) == 1 and Path(parts[0]).suffix.lower() in EXTENSIONS:
        return "for a playlist, use `beet completeset --playlist`"
    # The page's search overlooks accents, punctuation and the dash in "artist - title".
    with suppress(SoundalikeError):
        search, text = Search(db, Catalogue.read(db)), " ".join(parts)
        for track in listings.required(db, search.tracks(text, search.scores(text))[:1].tolist()):
            return f"did you mean id:{track.id} ({track.label})?"
    for field in sorted(items.parse(parts)[0].field_names - {"similar"}):
        if not items.is_in_use(db, field):
            return f"no track has a field named {field}"
    return "try a wider query"
