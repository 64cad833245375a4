"""The ways to score every track against a set of seeds, behind one interface."""

from .base import Method, Query
from .blend import Blend, Sound
from .logan import EarthMovers
from .shao import Artist, Content, Cooccurrence, DynamicWeighting, Hybrid, MinHash

__all__ = ["METHODS", "Method", "Query"]

METHODS: dict[str, Method] = {
    "blend": Blend(),
    "sound": Sound(),
    "dwa": DynamicWeighting(),
    "content": Content(),
    "artist": Artist(),
    "cooccurrence": Cooccurrence(),
    "hybrid": Hybrid(),
    "minhash": MinHash(),
    "emd": EarthMovers(),
}
