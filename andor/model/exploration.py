"""Listing a problem as a graph, and checking a listed one whole."""

from collections import deque
from collections.abc import Iterable

from andor.model.attributes import Attributes, Node
from andor.model.graphs import AndOrGraph, Graph, Listing, graph_of
from andor.model.measures import MeasureLike
from andor.model.problems import Heuristic
from andor.model.query import Goal, Query, Weight
from andor.model.rules import RuleNode
from andor.model.views.forms import AnyProblem, view_of
from andor.model.views.view import View
from andor.support.limits import UNLIMITED, Stop
from andor.support.numbers import check_whole


def list_nodes(
    view: View, roots: Iterable[Node], max_nodes: int = UNLIMITED, estimates: bool = False
) -> tuple[Listing, str | None]:
    """List what lies below ``roots``, breadth first, and name the limit that cut it short.

    Nodes that a limit leaves are marked ``unexpanded``. With ``estimates``, nodes get their ``h``.
    """

    def read(node: Node) -> Attributes:
        attributes = view.attributes(node)
        if estimates and not attributes["goal"]:
            h = view.estimate(node, attributes, missing=None)
            attributes.pop("h", None)
            if h is not None:
                attributes["h"] = h
        return attributes

    listing: Listing = {root: (read(root), {}) for root in roots}
    queue = deque(listing)
    try:
        while queue:
            view.budget.check()
            attributes, _ = listing[queue[0]]
            links = view.links(queue[0], attributes)
            fresh = [child for child in links if child not in listing]
            if fresh and len(listing) + len(fresh) > max_nodes:
                raise Stop("max_nodes")
            children: Listing = {}
            for child in fresh:
                view.budget.check()
                children[child] = (read(child), {})
            listing.update(children)
            listing[queue.popleft()] = (attributes, links)
            # A problem and its rules are one expansion.
            queue.extendleft([child for child in fresh[::-1] if type(child) is RuleNode])
            queue.extend([child for child in fresh if type(child) is not RuleNode])
    except Stop as stop:
        for node in queue:
            if not listing[node][0]["goal"]:
                listing[node][0]["unexpanded"] = True
        return listing, stop.reason
    return listing, None


def problem_graph(listing: Listing, view: View) -> AndOrGraph:
    """Turn a listing into a graph that has the view's start and measure."""
    graph = graph_of(listing)
    if view.start is not None:
        graph.graph["start"] = view.start
    if view.measure_stated:
        graph.graph["measure"] = view.measure
    return graph


def explore(
    problem: AnyProblem,
    max_nodes: int | None = 1_000_000,
    *,
    start: Node = None,
    goal: Goal = None,
    h: Heuristic | None = None,
    weight: Weight = "weight",
    measure: MeasureLike | None = None,
) -> AndOrGraph:
    """List what the start can reach as a graph of at most ``max_nodes`` nodes.

    The tips that a limit leaves are marked ``unexpanded``. Goals are not expanded.

    >>> import andor
    >>> graph = andor.explore(andor.Problem(0, lambda n: [(n + 1, 1)], None), max_nodes=3)
    >>> list(graph), graph.nodes[2]["unexpanded"]
    ([0, 1, 2], True)
    """
    most = UNLIMITED if max_nodes is None else check_whole(max_nodes, 0, "max_nodes")
    view = view_of(problem, Query(start, goal, h, weight, (), measure))
    listing, _ = list_nodes(view, [view.start], most, estimates=True)
    return problem_graph(listing, view)


def check_graph(graph: Graph) -> None:
    """Refuse a graph with a bad attribute, or with a near miss that would change the problem."""
    view = view_of(graph, needs_start=False)
    for node in view.nodes():
        attributes = view.attributes(node)
        view.estimate(node, attributes)
        view.all_links(node, attributes)
