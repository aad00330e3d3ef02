"""Listing a problem as a graph, one expansion at a time."""

from collections.abc import Container, Iterable, Mapping
from contextlib import suppress
from typing import Any

from andor.model.attributes import Attributes, Node
from andor.model.graphs import AndOrGraph, Graph, graph_of
from andor.model.listings import Listing, is_available, is_tip
from andor.model.measures import MeasureLike
from andor.model.measures.built_in import UNSTATED
from andor.model.problems import Heuristic
from andor.model.query import Goal, Query, Weight
from andor.model.rules import RuleNode
from andor.model.views.forms import AnyProblem, view_of
from andor.model.views.view import View
from andor.support.limits import UNLIMITED, Budget, Stop
from andor.support.numbers import check_whole


class Exploration:
    """What has been generated of a problem, as a listing in which the tips are ``unexpanded``.

    ``tips`` holds those that may be solved, and ``closed_off`` those of them that the problem
    itself leaves unexpanded. If ``informed``, a node gets the view's h, also in ``estimates``.
    """

    def __init__(self, view: View, roots: Iterable[Node], informed: bool = False) -> None:
        self.view = view
        self.informed = informed
        self.listing: Listing = {}
        self.tips: dict[Node, None] = {}
        self.closed_off: set[Node] = set()
        self.estimates: dict[Node, Any] = {}
        self._add({root: (self._read(root), {}) for root in roots})

    def _read(self, node: Node) -> Attributes:
        view = self.view
        attributes = view.attributes(node)
        if attributes["goal"]:
            return attributes
        if attributes.get("unexpanded"):
            self.closed_off.add(node)
        attributes["unexpanded"] = True
        h = view.estimate(node, attributes, missing=None) if self.informed else None
        if h is not None:
            self.estimates[node] = attributes["h"] = h
        elif "h" in attributes and (self.informed or view.own_h_misleads):
            del attributes["h"]
        return attributes

    def _add(self, entries: Listing) -> None:
        self.listing.update(entries)
        for node, (attributes, _) in entries.items():
            if is_tip(attributes):
                self.tips[node] = None
            else:
                self.tips.pop(node, None)

    def expand(self, tip: Node) -> Listing:
        """Give a tip and its rules their links, and return those and the new nodes, tip first.

        A limit leaves the listing as it was.
        """
        view, listing = self.view, self.listing
        entries: Listing = {tip: (dict(listing[tip][0]), {})}
        queue = [tip]
        for node in queue:
            attributes = entries[node][0]
            del attributes["unexpanded"]
            entries[node] = (attributes, links := view.links(node, attributes))
            for child in links:
                if child not in listing and child not in entries:
                    view.budget.check()
                    entries[child] = (below := self._read(child), {})
                    if type(child) is RuleNode and is_tip(below) and child not in self.closed_off:
                        queue.append(child)
        if len(entries) > 1 and len(listing) + len(entries) - 1 > view.budget.max_nodes:
            raise Stop("max_nodes")
        self._add(entries)
        return entries

    def expand_all(self, only: Container[Node] | None = None, most: int = UNLIMITED) -> Listing:
        """Expand every tip or ``only`` some, breadth first, until ``most`` nodes are listed."""
        queue = list(self.listing)
        for node in queue:
            self.view.budget.check()
            if len(self.listing) >= most:
                break
            if self._is_open(node) and (only is None or node in only):
                queue += self.expand(node)
        return self.listing

    def _is_open(self, node: Node) -> bool:
        attributes = self.listing[node][0]
        if "unexpanded" not in attributes or attributes["goal"] or node in self.closed_off:
            return False
        return self.view.listed or is_available(attributes)  # beyond it there may be no end


def explored_listing(
    view: View,
    roots: Iterable[Node],
    expanded: Container[Node] | None = None,
    estimates: Mapping[Node, Any] | None = None,
) -> Listing:
    """List what a run generated, from the nodes that it ``expanded``; by default, all of them."""
    listing = Exploration(view.unlimited(), roots).expand_all(expanded)
    for node, h in (estimates or {}).items():
        if node in listing:
            listing[node][0]["h"] = h
    return listing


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
    query = Query(start, goal, h, weight, (), measure)
    view = view_of(problem, query, Budget(max_nodes=most), coupled=True)
    exploration = Exploration(view, [view.start], informed=True)
    with suppress(Stop):
        exploration.expand_all()
    stated = {} if view.measure is UNSTATED else {"measure": view.measure.public}
    return graph_of(exploration.listing, start=view.start, **stated, **view.presentation)


def check_graph(graph: Graph) -> None:
    """Refuse a graph with a bad attribute, or with a near miss that would change the problem."""
    view = view_of(graph, needs_start=False, coupled=True)
    for node in view.nodes():
        attributes = view.attributes(node)
        view.estimate(node, attributes)
        view.all_links(node, attributes)
