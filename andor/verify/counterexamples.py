"""The path or graph that shows a violation, as data and as text."""

from collections.abc import Callable, Sequence
from itertools import islice
from typing import Any

import attrs

from andor.model.attributes import Node
from andor.model.graphs import graph_of
from andor.model.listings import Listing
from andor.model.views.view import View
from andor.support.numbers import number_text
from andor.support.wording import quote, some
from andor.verify.attempts import Attempt

_MOST_SHOWN = 40


@attrs.define
class Flaw(Exception):
    """A candidate or a plan is not what it should be, at a node or on its link to ``child``."""

    message: str
    node: Node
    child: Node = None


def path_of(listing: Listing, start: Node) -> list[Node] | None:
    """Return the nodes of a listing that is a single path from ``start``."""
    path = [start]
    while len(links := listing[path[-1]][1]) == 1 and len(path) <= len(listing):
        path.extend(links)
    return None if links else path


def shown_in_time(view: View, start: Node, build: Callable[[], Listing]) -> dict[str, Any]:
    """Return a counterexample's ``path`` and ``graph``, if there is time. It stands without."""
    with Attempt(budget=view.budget):
        listing = build()
        graph = graph_of(listing, start=start, measure=view.measure.public)
        return {"path": path_of(listing, start), "graph": graph}
    return {}


def route(nodes: Sequence[Node], joint: str = " -> ") -> str:
    """Write out a path, leaving out the middle of a long one."""
    if len(nodes) <= _MOST_SHOWN:
        return joint.join(map(quote, nodes))
    half = _MOST_SHOWN // 2
    gap = f"... {len(nodes) - 2 * half:,} more ..."
    return joint.join([*map(quote, nodes[:half]), gap, *map(quote, nodes[-half:])])


def solution_text(path: list[Node] | None = None, graph: Any = None) -> str:
    """Write out a counterexample's path or solution graph, on indented lines."""
    if graph is None:
        return ""
    if path is not None:
        line = route(path)
        return "\n  path: " + (line if len(line) <= 90 else route(path, "\n     -> "))
    lines = ["\n  solution graph:"]
    for node, attributes in islice(graph.nodes.items(), _MOST_SHOWN):
        if links := graph[node]:
            verb = "needs" if attributes["kind"] == "and" else "takes"
            lines.append(f"{quote(node)} {verb} {some(links, _MOST_SHOWN, quote)}")
        else:
            lines.append(f"{quote(node)} is a goal of cost {number_text(attributes['cost'])}")
    if len(graph) > _MOST_SHOWN:
        lines.append(f"and {len(graph) - _MOST_SHOWN:,} more nodes")
    return "\n    ".join(lines)
