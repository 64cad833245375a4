"""Turn the options that `similar` and `completeset` share into a request."""

import optparse
import random

from ..errors import SoundalikeError
from ..library import items
from ..library.database import Database
from ..library.suggestions import Request
from ..recommend.methods import METHODS
from ..recommend.rules import Rules
from .checks import one_of, within

DEFAULT_COUNT = 10


def requested(db: Database, options: optparse.Values, *, same_album: bool = True) -> Request:
    """The request has no seeds yet."""
    method = one_of("--method", options.method, METHODS)
    if options.combine:
        if not METHODS[method].combines:
            raise SoundalikeError(f"--method {method} has no distances to --combine")
        one_of(f"--combine, with --method {method},", options.combine, METHODS[method].combines)
    one_of("--order", options.order, ["score", "flow"])
    seed = random.randrange(2**32) if options.shuffle and options.seed is None else options.seed
    rules = Rules(
        DEFAULT_COUNT if options.limit is None else within("-n", options.limit, 1),
        variety_of(db, options),
        options.per_artist and within("--per-artist", options.per_artist, 0),
        same_album,
        options.versions,
        seed and within("--seed", seed, 0),
    )
    return Request(
        [],
        rules,
        unliked=sorted(items.union(db, options.unlike or [])),
        candidates=candidates_of(db, options),
        method=method,
        combine=options.combine,
        explain=options.explain,
    )


def candidates_of(db: Database, options: optparse.Values) -> set[int] | None:
    queries = getattr(options, "from")
    return items.union(db, queries) if queries else None


def variety_of(db: Database, options: optparse.Values) -> float:
    variety: float | None = options.variety
    return db.settings.variety if variety is None else within("--variety", variety, 0, 1)
