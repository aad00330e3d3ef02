"""A path that a search found, copied out of the search and of the user's graph."""

from typing import Any

from andor.kernel import buffers
from andor.model.attributes import read_node
from andor.model.numbers import add, exceeds


class Route:
    """Built from the last node back to the start."""

    def __init__(self) -> None:
        self.steps: list[tuple[Any, ...]] = []  # the last node's first

    def prepend(self, node: Any, attributes: Any, cost: Any, h: Any, link: Any) -> int:
        """Add the node before those that are there, with the link into it."""
        self.steps.append((node, attributes, cost, h, link))
        return 0

    def nodes(self) -> list[Any]:
        """Return the nodes from the start on."""
        return [step[0] for step in reversed(self.steps)]

    def cost(self) -> Any:
        """Add the path up from the start, in the order in which g was."""
        total = 0
        for _, _, cost, _, link in reversed(self.steps):
            if link is not None:
                total = plus(total, link["weight"])
            if cost:
                total = plus(total, cost)
        return total

    def refutes_h(self) -> bool:
        """Say whether h exceeds the remaining cost anywhere on the path."""
        remaining = 0
        for _, _, cost, h, link in self.steps:
            remaining = plus(remaining, cost)
            if h > remaining and exceeds(h, remaining):
                return True
            if link is not None:
                remaining = plus(remaining, link["weight"])
        return False

    def listing(self, ends_at_goal: bool = True) -> dict[Any, Any]:
        """Return the path as a listing."""
        listing: dict[Any, Any] = {}
        links: dict[Any, Any] = {}
        for node, given, cost, _, link in reversed(self.steps):
            if link is not None:
                links[node] = dict(link)
            attributes = read_node(node, given or {"cost": cost})
            attributes["goal"] = False
            links = {}
            listing[node] = (attributes, links)
        attributes["goal"] = ends_at_goal
        return listing


def plus(a: Any, b: Any) -> Any:
    """Add two numbers exactly, and quickly if both are plain."""
    quick = buffers.plain(a) + buffers.plain(b)
    return a + b if quick == quick else add(a, b)
