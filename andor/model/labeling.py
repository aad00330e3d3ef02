"""Solved-labeling: which nodes are solved, which cannot be, and which are still open."""

from collections.abc import Callable, Iterable
from contextlib import nullcontext
from typing import Literal, TypeAlias

import networkx as nx

from andor.model.attributes import Node, is_available
from andor.model.exploration import list_nodes
from andor.model.graphs import Listing
from andor.model.query import Goal, Query, Weight
from andor.model.views.forms import AnyProblem, view_of
from andor.support.collector import collection_paused
from andor.support.lazy import nothing
from andor.support.numbers import INF

Label: TypeAlias = Literal["solved", "unsolvable", "open"]


class Labeling:
    """The least set of solved nodes, so that a cycle never supports itself.

    It is kept up to date as nodes are added and supplied, in time linear in all.
    ``check`` is called at each node, so that a limit can end the work.
    """

    def __init__(self, check: Callable[[], object] = nothing) -> None:
        self._check = check
        self.solved: set[Node] = set()
        self._waiting: dict[Node, list[Node]] = {}  # the parents of each unsolved node
        self._missing: dict[Node, int] = {}  # how many more children each node needs

    def add(self, listing: Listing) -> None:
        """Take in goals and expanded nodes, each only once."""
        ready = []
        for node, (attributes, links) in listing.items():
            self._check()
            if not is_available(attributes):
                continue
            missing = 0 if attributes["goal"] else 1
            if links and missing:
                missing = len(links) if attributes["kind"] == "and" else 1
                for child, link in links.items():
                    if link["weight"] == INF:
                        continue
                    if child in self.solved:
                        missing -= 1
                    else:
                        self._waiting.setdefault(child, []).append(node)
            self._missing[node] = missing
            if missing <= 0:
                ready.append(node)
        self.supply(ready)

    def supply(self, nodes: Iterable[Node]) -> None:
        """Call ``nodes`` solved, and all that follows from them."""
        stack = list(nodes)
        self.solved.update(stack)
        while stack:
            self._check()
            for parent in self._waiting.pop(stack.pop(), ()):
                self._missing[parent] -= 1
                if self._missing[parent] == 0 and parent not in self.solved:
                    self.solved.add(parent)
                    stack.append(parent)


def label_listing(listing: Listing) -> dict[Node, Label]:
    """Label every node of a listing."""
    labeling = Labeling()
    labeling.add(listing)
    solved = set(labeling.solved)
    # Open is what would be solved if every open tip were.
    labeling.supply(
        node
        for node, (attributes, _) in listing.items()
        if attributes.get("unexpanded") and is_available(attributes)
    )
    return {
        node: "solved" if node in solved else "open" if node in labeling.solved else "unsolvable"
        for node in listing
    }


def solved_labeling(
    graph: AnyProblem,
    *,
    goal: Goal = None,
    weight: Weight = "weight",
    without: Iterable[Node] = (),
) -> dict[Node, Label]:
    """Label every node "solved", "unsolvable" or, in a partly explored graph, "open".

    A problem given by callbacks is listed from its start.

    >>> import andor
    >>> graph = andor.AndOrGraph()
    >>> graph.add_or("hen", ["egg"])
    >>> graph.add_or("egg", ["hen"])
    >>> andor.solved_labeling(graph)
    {'hen': 'unsolvable', 'egg': 'unsolvable'}
    """
    # Any start will do for a graph, whose own may have been left out of a subgraph.
    start = next(iter(graph), None) if isinstance(graph, nx.Graph) else None
    query = Query(start, goal, None, weight, without)
    view = view_of(graph, query, needs_start=False)
    view.measure_stated = True  # labels do not depend on costs, so none is needed
    with collection_paused if view.listed else nullcontext():  # callbacks may leave garbage
        listing, _ = list_nodes(view, view.nodes() if view.listed else [view.start])
        return label_listing(listing)
