"""A networkx graph as a listing, read on demand and forgivingly.

A search refuses a weight of "heavy". A picture is how people find such things, so it shows them.
"""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeAlias

import attrs

from andor.model.attributes import Attributes, Links, Node, read_flag, read_kind
from andor.support.errors import ProblemError
from andor.support.numbers import as_number

Entries: TypeAlias = Mapping[Node, tuple[Attributes, Links]]

# Keys of the picture's own, which no attribute of the user's can clash with.
PARALLEL: Any = object()  # on a link: the other links of a multigraph between the same nodes
TYPED: Any = object()  # what could not be read, as "name = value"


@attrs.define(eq=False)
class Derived(Mapping[Node, Any]):
    """Works out a value only for the few nodes that are drawn."""

    source: Mapping[Node, Any]
    derive: Callable[[Any], Any]

    def __getitem__(self, node: Node) -> Any:
        return self.derive(self.source[node])

    def __iter__(self) -> Iterator[Node]:
        return iter(self.source)

    def __len__(self) -> int:
        return len(self.source)


class GraphEntries(Entries):
    """Drawing a corner of a large graph reads only that corner."""

    def __init__(self, graph: Any) -> None:
        self._graph = graph
        self._read: dict[Node, tuple[Attributes, Links]] = {}

    def __len__(self) -> int:
        return len(self._graph)

    def __iter__(self) -> Iterator[Node]:
        yield from self._graph

    def __contains__(self, node: object) -> bool:
        return node in self._graph

    def __getitem__(self, node: Node) -> tuple[Attributes, Links]:
        if node not in self._read:
            read = _parallel_links if self._graph.is_multigraph() else _link
            links = {child: read(given) for child, given in self._graph._adj[node].items()}
            self._read[node] = (_node(node, self._graph._node[node]), links)
        return self._read[node]


def _node(node: Node, given: Attributes) -> Attributes:
    found = _with_numbers(given, {"kind": "or", "goal": False, "cost": 0}, ("cost",))
    for name in ("kind", "goal", "unexpanded"):
        if name in given:
            try:
                value = given[name]
                found[name] = (
                    read_kind(node, value) if name == "kind" else read_flag(node, name, value)
                )
            except ProblemError:
                found[name] = "or" if name == "kind" else False
                found.setdefault(TYPED, []).append(f"{name} = {given[name]}")
    return found


def _link(given: Attributes) -> Attributes:
    return _with_numbers(given, {"weight": 1}, ("weight", "count", "p"))


def _parallel_links(given: Mapping[Any, Attributes]) -> Attributes:
    cheapest, *others = sorted(map(_link, given.values()), key=lambda link: link["weight"])
    return cheapest | {PARALLEL: others}


def _with_numbers(given: Attributes, defaults: Attributes, names: tuple[str, ...]) -> Attributes:
    found = defaults | given
    for name in names:
        if name in given:
            found[name] = as_number(given[name])
            if found[name] is None:
                del found[name]
                found.setdefault(TYPED, []).append(f"{name} = {given[name]}")
    return defaults | found
