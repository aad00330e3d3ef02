"""What needs a process of its own: the import."""

import os
import subprocess
import sys

from harness import at_most

IMPORT = """
import time, networkx
started = time.perf_counter()
import andor
andor.astar, andor.solve
print(time.perf_counter() - started)
"""


def last_number(code):
    cached = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}  # as an installed package is
    return float(subprocess.check_output([sys.executable, "-c", code], env=cached).split()[-1])


def start_up():
    seconds = min(last_number(IMPORT) for _ in range(7))
    yield at_most("Importing andor and its searches, after networkx", seconds * 1e3, 50, " ms")
