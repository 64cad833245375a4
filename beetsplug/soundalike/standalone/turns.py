"""Let processes take turns. SQLite's lock works on every system, and ends with its process."""

import sqlite3
from collections.abc import Generator
from contextlib import closing, contextmanager
from pathlib import Path
from threading import Event

WAIT_SECONDS = 0.2


@contextmanager
def turn_at(lock: Path, stop: Event) -> Generator[None]:
    """Wait until no other process holds `lock`, or until `stop` is set."""
    with closing(sqlite3.connect(lock, timeout=WAIT_SECONDS)) as connection:
        while not stop.is_set() and not connection.in_transaction:
            try:
                connection.execute("BEGIN IMMEDIATE")
            except sqlite3.OperationalError as error:
                if "locked" not in str(error):
                    raise
        yield
