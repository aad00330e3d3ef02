"""Verdicts in words, and the graphs that go with them."""

from collections.abc import Callable, Iterable
from contextlib import nullcontext, suppress
from functools import wraps
from itertools import islice
from typing import Any, ParamSpec

import networkx as nx

from andor.model.attributes import Node
from andor.model.graphs import Listing, graph_of
from andor.model.measures import MeasureLike
from andor.model.views.forms import Snapshot
from andor.model.views.view import View
from andor.results.verdicts import Counterexample, Verdict
from andor.support.collector import collection_paused
from andor.support.limits import Stop
from andor.support.numbers import INF, number_text, subtract, to_float
from andor.support.wording import quote
from andor.verify.space import part_of_the_time

P = ParamSpec("P")

_MOST_SHOWN = 40
_DOUBTS = {
    "unexpanded": "the graph has unexpanded nodes",
    "brute_force": "it takes brute force, and there are too many solution graphs",
    "endless": "a loop of negative expected cost leaves no cheapest policy",
    "values": "the nodes can take too many values to try them all",
}


def doubt_text(reason: str) -> str:
    """Say why a check saw only part of what it needs."""
    return _DOUBTS.get(reason, f"{reason} was reached")


def undecided(reason: str, so_far: str = "") -> Verdict:
    """Build the verdict of a check that found no violation, and no proof."""
    return Verdict(None, f"undecided, since {doubt_text(reason)}" + (so_far and f": {so_far}"))


def violated(message: str, example: Counterexample, violations: int = 1) -> Verdict:
    """Build the verdict of a check that found a violation."""
    return Verdict(False, message, example, violations)


def within_limits(check: Callable[P, Verdict]) -> Callable[P, Verdict]:
    """Let a check that a limit interrupts end undecided."""

    @wraps(check)
    def limited(*args: P.args, **options: P.kwargs) -> Verdict:
        listed = bool(args) and isinstance(args[0], (nx.Graph, Snapshot))
        with collection_paused if listed else nullcontext():
            try:
                return check(*args, **options)
            except Stop as stop:
                return undecided(stop.reason)

    return limited


def counted(number: int, noun: str) -> str:
    """Return "1 node" or "2 nodes"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def excess(value: Any, limit: Any) -> Any:
    """Rank a violation: by how much ``value`` is too high, then by the smaller ``limit``."""
    try:
        return (INF if value == INF else subtract(value, limit), -to_float(limit))
    except (TypeError, ValueError):  # a measure of the user's need not have differences
        return (0, 0)


def path_of(listing: Listing, start: Node) -> list[Node] | None:
    """Return the nodes of a listing that is a single path from ``start``."""
    path = [start]
    while len(links := listing[path[-1]][1]) == 1 and len(path) <= len(listing):
        path.extend(links)
    return None if links else path


def shown_by(listing: Listing, start: Node, measure: MeasureLike) -> dict[str, Any]:
    """Return the ``path`` and ``graph`` of a counterexample."""
    graph = graph_of(listing, start=start, measure=measure)
    return {"path": path_of(listing, start), "graph": graph}


def shown_in_time(view: View, start: Node, build: Callable[[], Listing]) -> dict[str, Any]:
    """Do as :func:`shown_by` if there is time: a violation stands without its graph."""
    with suppress(Stop), part_of_the_time(view.budget):
        return shown_by(build(), start, view.measure)
    return {}


def names(nodes: Iterable[Node], joint: str) -> str:
    """Join the names of nodes, leaving out the middle of a long series."""
    nodes = list(nodes)
    if len(nodes) <= _MOST_SHOWN:
        return joint.join(map(quote, nodes))
    half = _MOST_SHOWN // 2
    gap = f"... {len(nodes) - 2 * half:,} more ..."
    return joint.join([*map(quote, nodes[:half]), gap, *map(quote, nodes[-half:])])


def solution_text(example: Counterexample) -> str:
    """Write out a counterexample's path or solution graph, on indented lines."""
    path, graph = example.path, example.graph
    if graph is None:
        return ""
    if path is not None:
        line = names(path, " -> ")
        return "\n  path: " + (line if len(line) <= 90 else names(path, "\n     -> "))
    lines = ["\n  solution graph:"]
    for node, attributes in islice(graph.nodes.items(), _MOST_SHOWN):
        if links := graph[node]:
            verb = "needs" if attributes["kind"] == "and" else "takes"
            lines.append(f"{quote(node)} {verb} {names(links, ' and ')}")
        else:
            lines.append(f"{quote(node)} is a goal of cost {number_text(attributes['cost'])}")
    if len(graph) > _MOST_SHOWN:
        lines.append(f"and {len(graph) - _MOST_SHOWN:,} more nodes")
    return "\n    ".join(lines)
