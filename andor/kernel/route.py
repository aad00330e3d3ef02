"""A path that a search found, copied out of the search and of the user's graph."""

from decimal import Decimal
from fractions import Fraction
from math import nextafter
from typing import Any

from andor.kernel import buffers
from andor.model.attributes import read_node
from andor.support.numbers import INF, UNROUNDED, add, exceeds


class Route:
    """Each step is (node, attributes or None, cost, h, weight, extra), the last node's first."""

    def __init__(self, read_link: Any) -> None:
        self.read_link = read_link  # makes a link's attributes from its ``extra``
        self.steps: list[tuple[Any, ...]] = []

    def nodes(self) -> list[Any]:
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

    def refutes_h(self) -> bool:
        """Say whether h exceeds the remaining cost anywhere on the path."""
        remaining = 0
        for _, _, cost, h, weight, _ in self.steps:
            if cost:
                remaining = plus(remaining, cost)
            if h > remaining:
                # Rounding is common, and this spares most calls.
                rounded = buffers.plain(h) < buffers.plain(remaining) * (1 + 1e-10)
                if not (rounded and type(h) is float) and exceeds(h, remaining):
                    return True
            remaining = plus(remaining, weight)
        return False

    def listing(self, ends_at_goal: bool = True) -> dict[Any, Any]:
        """Return the path as a listing."""
        listing: dict[Any, Any] = {}
        links: dict[Any, Any] = {}
        for node, given, cost, _, weight, extra in reversed(self.steps):
            if listing:
                links[node] = self.read_link(extra) | {"weight": weight}
            attributes = read_node(node, given or {"cost": cost})
            attributes["goal"] = False
            links = {}
            listing[node] = (attributes, links)
        attributes["goal"] = ends_at_goal
        return listing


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
