"""A path that a search found, copied out of the search and of the user's graph."""

from decimal import Decimal
from fractions import Fraction
from math import nextafter
from typing import Any, TypeAlias

from andor.kernel import buffers
from andor.kernel.graph.reader import Extra, attributes_of
from andor.model.attributes import Attributes, Links, Node, read_node
from andor.model.listings import Listing
from andor.support.numbers import EPSILON, INF, UNROUNDED, add

RouteStep: TypeAlias = tuple[Node, Attributes | None, Any, Any, Any, Extra]


class Route:
    """Each step is (node, attributes, cost, h, weight, extra), the last node's first.

    ``value`` is the path's f.
    """

    def __init__(self, value: Any, ends_at_goal: bool) -> None:
        self.value = value
        self.ends_at_goal = ends_at_goal
        self.steps: list[RouteStep] = []

    def nodes(self) -> list[Node]:
        """Return the nodes from the start on."""
        return [step[0] for step in reversed(self.steps)]

    def cost(self) -> Any:
        """Add the path up from the start, in the order in which g was."""
        total = 0
        for _, _, cost, _, weight, _ in reversed(self.steps):
            total = plus(total, weight)
            if cost:
                total = plus(total, cost)
        return total

    def overestimates(self) -> list[tuple[Any, Any]]:
        """Return h and the remaining cost, wherever on the path the first is higher."""
        found = []
        remaining = 0
        for _, _, cost, h, weight, _ in self.steps:
            if cost:
                remaining = plus(remaining, cost)
            if h > remaining:
                found.append((h, remaining))
            remaining = plus(remaining, weight)
        return found

    def listing(self) -> Listing:
        """Return the path as a listing."""
        listing: Listing = {}
        links: Links = {}
        for node, given, cost, _, weight, extra in reversed(self.steps):
            if listing:
                links[node] = attributes_of(extra) | {"weight": weight}
            attributes = read_node(node, given or {"cost": cost})
            attributes["goal"] = False
            links = {}
            listing[node] = (attributes, links)
        attributes["goal"] = self.ends_at_goal
        return listing


def only_rounds(new: float, old: float, additions: int) -> bool:
    """Say whether a float sum is below another by no more than its additions may have rounded."""
    return old - new <= additions * EPSILON * abs(old) < INF


def plus(a: Any, b: Any) -> Any:
    """Add two numbers exactly, and quickly if both are plain."""
    if buffers.plain(a) + buffers.plain(b) < INF or type(a) is type(b) is Fraction:
        return a + b
    return UNROUNDED.add(a, b) if type(a) is type(b) is Decimal else add(a, b)


def g_plus_h(g: Any, h: Any) -> Any:
    """Add an estimate to a cost. A float h never lifts an exact g above their true sum."""
    if type(h) is not float or type(g) is float:
        return plus(g, h) if h else g
    return plus(g, int(h)) if h.is_integer() else _rounded_down(plus(g, h))


def _rounded_down(value: Any) -> Any:
    return nextafter(nextafter(value, -INF), -INF) if type(value) is float else value
