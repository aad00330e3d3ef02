"""Traversal trees: the back-pointers of a path search."""

from collections.abc import Container, Iterable
from typing import Any

import attrs

from andor.model.attributes import Node
from andor.model.graphs import DiGraph
from andor.model.notebook import Pictured
from andor.support.errors import ProblemError
from andor.support.wording import quote


@attrs.frozen
class Occurrence:
    """One of the places of ``node`` in the tree of a search that keeps repeats."""

    node: Node
    index: int

    def __str__(self) -> str:
        return str(self.node)


@attrs.frozen
class Arrival:
    """A node goes on OPEN, by the link from ``parent``.

    ``place`` and ``parent`` are nodes of the traversal tree: the problem's own nodes, or
    occurrences of them. The start has no parent.
    """

    place: Node
    parent: Node
    weight: Any
    label: Any
    g: Any
    h: Any
    f: Any

    @property
    def node(self) -> Node:
        """The problem's node."""
        return self.place.node if isinstance(self.place, Occurrence) else self.place

    @property
    def backward(self) -> bool:
        """Whether it belongs to the half of a bidirectional search that starts from the goals."""
        return is_backward(self.place)


def is_backward(place: Node) -> bool:
    """Say whether a place is in the tree of a backward search."""
    return isinstance(place, Occurrence) and place.index == -1


class TraversalTree(DiGraph, Pictured):
    """The back-pointers of a search, as links from parent to child.

    Nodes have ``g``, ``h``, ``f``, ``node`` (the problem's, for an :class:`Occurrence`) and
    ``status``: "open", "closed", or "dropped" if a limit or a bound cut the node off. Links have
    ``weight`` and ``label``. The graph has ``start`` and, where a node was just selected, ``end``.
    """

    def pointer_path(self, node: Node) -> list[Node]:
        """Return the problem's nodes from the start to ``node``, by its cheapest occurrence."""
        place = node
        if node not in self:
            places = [each for each in self if self.nodes[each]["node"] == node]
            if not places:
                raise ProblemError(f"node {quote(node)} is not in the traversal tree")
            place = min(places, key=lambda each: self.nodes[each]["g"])
        path = []
        while place is not None:
            path.append(self.nodes[place]["node"])
            place = next(self.predecessors(place), None)
        return path[::-1]


def tree_of(
    arrivals: Iterable[Arrival], open: Container[Node], closed: Container[Node], end: Node = None
) -> TraversalTree:
    """Build the tree from the latest arrival at each place, the start's first."""
    tree = TraversalTree()
    nodes, successors, predecessors = tree._node, tree._succ, tree._pred  # type: ignore[attr-defined]
    arrivals = list(arrivals)
    for each in arrivals:
        place = each.place
        status = "open" if place in open else "closed" if place in closed else "dropped"
        nodes[place] = {"node": each.node, "g": each.g, "h": each.h, "f": each.f, "status": status}
        successors[place] = {}
        predecessors[place] = {}
    for each in arrivals:
        if each.parent is not None:
            link = {"weight": each.weight}
            if each.label is not None:
                link["label"] = each.label
            successors[each.parent][each.place] = predecessors[each.place][each.parent] = link
    if arrivals:
        tree.graph["start"] = arrivals[0].place
    if end is not None:
        tree.graph["end"] = end
    return tree
