"""Running Graphviz.

Graphviz runs in a process of its own, where a time limit and Ctrl-C can reach it.
"""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from andor.support.errors import LimitError, ProblemError
from andor.support.limits import Budget
from andor.support.numbers import INF
from andor.support.wording import printable

TIME_LIMIT = 60.0

_BUNDLED = """
import sys
sys.path.append(sys.argv[3])
import pygraphviz
graph = pygraphviz.AGraph(string=sys.stdin.buffer.read().decode())
for format in sys.argv[1].split():
    sys.stdout.buffer.write(graph.draw(format=format, prog=sys.argv[2]))
"""


class MissingRendererError(ImportError):
    """Neither pygraphviz nor Graphviz's ``dot`` is installed."""


def _command(format: str, engine: str) -> list[str]:
    try:
        import pygraphviz
    except ImportError:
        pass
    else:
        # Earlier versions bring no Graphviz of their own, so dot is there anyway.
        if not pygraphviz.__version__.startswith("1."):
            home = Path(pygraphviz.__file__).parents[1]
            return [sys.executable, "-P", "-c", _BUNDLED, format, engine, str(home)]
    dot = shutil.which("dot")
    if dot is None:
        raise MissingRendererError(
            'this picture needs a renderer: run pip install ".[render]" in a clone of andor, '
            "or install Graphviz so that dot is on the PATH. A .dot file needs neither"
        )
    return [dot, *(f"-T{each}" for each in format.split()), f"-K{engine}"]


def run_graphviz(source: str, format: str, engine: str, budget: Budget) -> bytes:
    """Return DOT in ``format``, or in several one after another, such as "svg json".

    ``engine`` lays it out; "nop" keeps the nodes' positions, and "nop2" those of the lines too.
    """
    command = _command(format, engine)
    seconds = None if budget.deadline == INF else budget.remaining()
    try:
        done = subprocess.run(command, input=source.encode(), capture_output=True, timeout=seconds)
    except subprocess.TimeoutExpired:
        raise LimitError(
            "Graphviz did not finish the picture in time; lower max_nodes, or raise time_limit"
        ) from None
    if done.returncode or not done.stdout:
        said = done.stderr.decode(errors="replace").splitlines()
        errors = (line for line in said if re.match(r"[\w.]*Error", line))
        cause = printable(next(errors, f"it ended with status {done.returncode}"))
        raise ProblemError(f"Graphviz could not draw the picture: {cause}")
    return done.stdout


def graphviz_json(source: str, format: str, engine: str, budget: Budget) -> Any:
    """Return the places that Graphviz finds ("json0"), or also its drawing operations ("json")."""
    return json.loads(run_graphviz(source, format, engine, budget), strict=False)
