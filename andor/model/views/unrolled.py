"""A problem down to a depth, with a copy of each node for each depth at which it is met."""

from collections.abc import Iterator
from typing import Any

from andor.model.attributes import Attributes, Node
from andor.model.listings import Listing, part_of
from andor.model.query import no_estimate
from andor.model.rules import RuleNode
from andor.model.views.view import View


class Unrolled(View):
    """Its nodes are (node, depth), or rule nodes of those. At ``max_depth`` they are open tips.

    A link is one step down, and so is a rule, from its problem to its parts.
    """

    own_h_misleads = False

    def __init__(self, source: View, max_depth: int) -> None:
        self._source, self._max_depth = source, max_depth
        super().__init__(source.query, source.budget)
        self.start, self.measure = _copy(source.start, 0), source.measure
        self.h = self._estimate if source.has_h() else no_estimate

    def _estimate(self, copy: Node) -> Any:
        source, node = self._source, original(copy)
        attributes = source.attributes(node) if isinstance(source.h, str) else {}
        return source.estimate(node, attributes, self.measure.unknown)

    def _attributes(self, node: Node) -> Attributes:
        attributes = self._source.attributes(original(node))
        if _depth(node) >= self._max_depth and not attributes["goal"]:
            attributes["unexpanded"] = True
        return attributes

    def _links(self, node: Node, attributes: Attributes) -> Iterator[tuple[Node, Attributes]]:
        depth = _depth(node)
        for child, link in self._source.all_links(original(node), attributes).items():
            is_level = type(child) is RuleNode and type(node) is not RuleNode
            yield _copy(child, depth + (not is_level)), link


def _copy(node: Node, depth: int) -> Node:
    return RuleNode((node.problem, depth), node.index) if type(node) is RuleNode else (node, depth)


def _depth(copy: Node) -> int:
    return int((copy.problem if type(copy) is RuleNode else copy)[1])


def original(copy: Node) -> Node:
    """Return the problem's own node."""
    return RuleNode(copy.problem[0], copy.index) if type(copy) is RuleNode else copy[0]


def rolled_up(solution: Listing, start: Node) -> Listing:
    """Solve each node as its deepest copy is solved, which keeps the depth and makes no cycle."""
    listing = {}
    for copy in sorted(solution, key=_depth):
        attributes, links = solution[copy]
        listing[original(copy)] = (attributes, {original(c): link for c, link in links.items()})
    return part_of(listing, start, lambda node: listing[node][1])
