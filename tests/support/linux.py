"""What only Linux offers."""

import sys
from pathlib import Path

import pytest

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's files and signals")


def bytes_read():
    return int(Path("/proc/self/io").read_text().split()[1])
