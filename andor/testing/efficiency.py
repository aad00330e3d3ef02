"""Which nodes' links a path search reads, and whether A* would have to."""

from collections import UserDict
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from andor.model.attributes import Node
from andor.model.graphs import DiGraph, StateSpaceGraph
from andor.model.query import Query
from andor.model.views.forms import Snapshot
from andor.model.views.graph import GraphView
from andor.support.limits import Budget
from andor.support.numbers import number_text
from andor.support.wording import quote
from andor.verify.costs import Costs
from andor.verify.distances import reach
from andor.verify.options import open_view
from andor.verify.space import Space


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


class _AsIfLarge(GraphView):
    """The library's path searches look all over a small graph for a negative weight."""

    def has_at_most(self, most: int) -> bool:
        return False


class WatchedGraph(StateSpaceGraph, Snapshot):
    """A graph that can tell whose links are read."""

    def view(self, query: Query, budget: Budget) -> GraphView:
        return _AsIfLarge(self, query, budget)

    def watch(self) -> dict[Node, None]:
        """Return a dict that each node joins when the links out of it, or into it, are read."""
        read: dict[Node, None] = {}

        def watched(adjacency: dict[Node, Any]) -> Any:
            # Being no dict, this also keeps the compiled readers from going past the watch.
            tell = read.setdefault
            return UserDict({n: _WatchedLinks(x, partial(tell, n)) for n, x in adjacency.items()})

        self._succ, self._pred = watched(self._succ), watched(self._pred)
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
