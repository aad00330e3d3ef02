"""A networkx graph as a listing, read on demand and forgivingly.

A search refuses a weight of "heavy". A picture is how people find such things, so it shows them.
"""

from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cache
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
    """Works out a value only for the few of its ``nodes`` that are drawn."""

    nodes: Collection[Node]
    derive: Callable[[Node], Any]

    def __getitem__(self, node: Node) -> Any:
        if node not in self.nodes:
            raise KeyError(node)
        return self.derive(node)

    def __contains__(self, node: object) -> bool:
        return node in self.nodes

    def __iter__(self) -> Iterator[Node]:
        return iter(self.nodes)

    def __len__(self) -> int:
        return len(self.nodes)


def entries_of(graph: Any) -> Entries:
    """Return a graph such that drawing a corner of it reads only that corner."""
    read = _parallel_links if graph.is_multigraph() else _link

    @cache
    def entry(node: Node) -> tuple[Attributes, Links]:
        links = {child: read(given) for child, given in graph._adj[node].items()}
        return _node(node, graph._node[node]), links

    return Derived(graph._node, entry)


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
