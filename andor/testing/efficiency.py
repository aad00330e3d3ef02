"""Which nodes' links a path search reads, and whether A* would have to."""

import os
import sys
from collections import UserDict
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from traceback import walk_stack
from types import FrameType
from typing import Any

from andor.model.attributes import Node
from andor.model.graphs import DiGraph
from andor.support.numbers import number_text
from andor.support.wording import quote
from andor.verify.costs import Costs
from andor.verify.distances import reach
from andor.verify.options import open_view
from andor.verify.space import Space

_LIBRARY = f"{Path(__file__).parents[1]}{os.sep}"
_WATCHERS = {__file__, Mapping.items.__code__.co_filename}  # between a reader and the watch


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


def watch_links(graph: Any) -> Callable[[], list[Node]]:
    """Return a function that lists the nodes whose links, out or in, were read so far.

    A path search of the library's first looks all over a small graph for a negative weight, and
    then begins again. So what one call of the library read before it came back to its first node
    is left out. Whatever other code reads counts, also in a callback.
    """
    reads: dict[FrameType | None, list[Node]] = {}

    def tell(node: Node) -> None:
        nodes = reads.setdefault(_library_call(), [])
        if nodes[-1:] != [node]:
            nodes.append(node)

    def searched() -> list[Node]:
        found = []
        for call, nodes in reads.items():
            begins_again = call is not None and nodes[0] in nodes[1:]
            found += nodes[nodes.index(nodes[0], 1) :] if begins_again else nodes
        return found

    def watched(adjacency: dict[Node, Any]) -> UserDict[Node, Any]:
        # Being no dict, this also keeps the compiled readers from going past the watch.
        return UserDict({n: _WatchedLinks(x, partial(tell, n)) for n, x in adjacency.items()})

    graph._succ, graph._pred = watched(graph._succ), watched(graph._pred)
    return searched


def _library_call() -> FrameType | None:
    """Return the call into the library that is reading links, or None if other code is."""
    call = None
    for frame, _ in walk_stack(sys._getframe()):
        if (file := frame.f_code.co_filename) not in _WATCHERS:
            if not file.startswith(_LIBRARY):
                break
            call = frame
    return call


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
