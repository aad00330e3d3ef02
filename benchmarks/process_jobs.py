"""What needs a process of its own: the import, and the kernel without its compiled modules."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import at_least, at_most

import andor
import andor.domains

IMPORT = """
import time, networkx
started = time.perf_counter()
import andor
andor.astar, andor.solve
print(time.perf_counter() - started)
"""
UNCOMPILED = """
import andor, harness, path_jobs
assert not andor.COMPILED
print(harness.ratio([path_jobs.on_delaware(4)], "networkx"))
"""


def last_number(code, *folders):
    prelude = f"import sys; sys.path[:0] = {list(map(str, folders))!r}\n"
    cached = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}  # as an installed package is
    return float(
        subprocess.check_output([sys.executable, "-c", prelude + code], env=cached).split()[-1]
    )


def start_up():
    seconds = min(last_number(IMPORT) for _ in range(7))
    yield at_most("Importing andor and its searches, after networkx", seconds * 1e3, 50, " ms")


def uncompiled():
    with tempfile.TemporaryDirectory() as folder:
        plain = Path(folder, "andor")
        ignore = shutil.ignore_patterns("*.so", "*.pyd")
        shutil.copytree(andor.__path__[0], plain, ignore=ignore)
        shutil.copytree(andor.domains.__path__[0], plain / "domains", dirs_exist_ok=True)
        measured = last_number(UNCOMPILED, folder, Path(__file__).parent)
    yield at_least("Uncompiled A* (Delaware), beside networkx", measured, 0.5)
