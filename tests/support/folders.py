"""Where the checkout's files are."""

from pathlib import Path

CHECKOUT = Path(__file__).parents[2]
STORED = CHECKOUT / "tests" / "stored"
