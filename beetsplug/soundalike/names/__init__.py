"""Compare artists and titles as a listener would."""

from .artists import name_key
from .spelling import plain

__all__ = ["name_key", "plain"]
