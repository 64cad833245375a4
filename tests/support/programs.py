"""Other programs that tests run."""

import os
import shutil

import pytest


def find_program(name, *others):
    """Return its path. Without it the test is skipped, but in CI it fails."""
    path = next(filter(None, map(shutil.which, (name, *others))), None)
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {name} on PATH")
    return path
