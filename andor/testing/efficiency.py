"""Which nodes' links a path search reads, and whether A* would have to."""

import sys
from collections import UserDict
from collections.abc import Callable, Iterator
from functools import partial
from traceback import walk_stack
from typing import Any

from andor.model.attributes import Node
from andor.model.graphs import DiGraph
from andor.support.numbers import number_text
from andor.support.wording import quote
from andor.verify.costs import Costs
from andor.verify.distances import reach
from andor.verify.options import open_view
from andor.verify.space import Space

# The library's own searches first look all over a small graph for a negative weight.
_NO_PART_OF_A_SEARCH = "refuse_negatives"


class _WatchedLinks(UserDict[Node, Any]):
    """A node's links, which tell when they are read."""

    def __init__(self, links: dict[Node, Any], tell: Callable[[], None]) -> None:
        self.data, self._tell = links, tell

    def __iter__(self) -> Iterator[Node]:
        self._tell()
        return iter(self.data)

    def __getitem__(self, node: Node) -> Any:
        self._tell()
        return self.data[node]


def watch_links(graph: Any) -> list[Node]:
    """Return a list that each node joins when the links out of it, or into it, are first read."""
    read: list[Node] = []

    def tell(node: Node) -> None:
        callers = (frame.f_code.co_name for frame, _ in walk_stack(sys._getframe()))
        if node not in read and _NO_PART_OF_A_SEARCH not in callers:
            read.append(node)

    def watched(adjacency: dict[Node, Any]) -> UserDict[Node, Any]:
        # Being no dict, this also keeps the compiled readers from going past the watch.
        return UserDict({n: _WatchedLinks(x, partial(tell, n)) for n, x in adjacency.items()})

    graph._succ, graph._pred = watched(graph._succ), watched(graph._pred)
    return read


def needless_reading(graph: DiGraph, read: list[Node]) -> str | None:
    """Name a node that was read though A* would not expand it, however it broke ties."""
    view = open_view(graph, {})
    space = Space(view, [view.start], estimates=True)
    best = Costs(space).values[0]
    within = reach(space, lambda f: f <= best)
    for node in read:
        if node not in space.number:
            return f"it read the links of {quote(node)}, to which no path leads before a goal"
        if node not in within:
            return (
                f"it read the links of {quote(node)}, which A* need not expand: "
                f"on every path to it, g + h rises above C* = {number_text(best)}"
            )
    return None
