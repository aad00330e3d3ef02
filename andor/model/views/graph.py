"""A networkx graph as a problem."""

from collections.abc import Iterable, Iterator, Set
from typing import Any

from andor.model.attributes import (
    Attributes,
    Links,
    Node,
    check_parts,
    merge_parallel,
    read_link,
    read_node,
)
from andor.model.query import Query
from andor.model.views.view import View
from andor.support.errors import ProblemError, check_hashable
from andor.support.limits import Budget
from andor.support.numbers import INF
from andor.support.wording import link_name, nearest, quote, suggest


class GraphView(View):
    """A networkx graph, read as it is."""

    listed = True
    _weight_name_checked = False

    def __init__(self, graph: Any, query: Query, budget: Budget) -> None:
        self.graph = graph
        self.weight = query.weight
        if self.weight != "weight":
            check_hashable(self.weight or "", "the attribute name weight")
        super().__init__(query, budget, graph.graph.get("start"), graph.graph.get("measure"), None)

    def __contains__(self, node: Node) -> bool:
        try:
            return node in self.graph._node
        except TypeError:
            return False

    def nodes(self) -> Iterable[Node]:
        return self.graph._node  # type: ignore[no-any-return]

    def _own_goals(self) -> Set[Node]:
        return {node for node, attributes in self.graph._node.items() if attributes.get("goal")}

    def _attributes(self, node: Node) -> Attributes:
        if node not in self.graph._node:
            raise graph_changed(node)
        attributes = read_node(node, self.graph._node[node])
        if attributes["kind"] == "and" and not self.graph.is_directed():
            raise ProblemError(
                f"node {quote(node)} is an AND node in an undirected graph, where its parents "
                "would count as its parts; use a DiGraph"
            )
        return attributes

    def _links(self, node: Node, attributes: Attributes) -> Links:
        children = self.graph._adj.get(node)
        if children is None:
            raise graph_changed(node)
        is_and = attributes["kind"] == "and"
        if is_and and not attributes["goal"] and not attributes.get("unexpanded"):
            check_parts(node, attributes.get("parts"), children)
        edges = [(node, child, data) for child, data in children.items()]
        links = ((child, link) for _, child, link in self._read(edges, is_and))
        return merge_parallel(node, links, is_and)

    def predecessors(self, node: Node) -> Links:
        parents = self.graph._pred if self.graph.is_directed() else self.graph._adj
        edges = [(parent, node, data) for parent, data in parents[node].items()]
        links = ((parent, link) for parent, _, link in self._read(edges, False))
        return merge_parallel(node, links, False)

    def _read(
        self, edges: list[tuple[Node, Node, Any]], is_and: bool
    ) -> Iterator[tuple[Node, Node, Attributes]]:
        parallel = self.graph.is_multigraph()
        for parent, child, given in edges:
            if callable(self.weight):
                # As in networkx, the function sees a multigraph's parallel links all at once.
                weight = self.weight(parent, child, given)
                self.budget.check()
            for data in given.values() if parallel else (given,):
                if not callable(self.weight):
                    weight = self.weight_of(parent, child, data)
                elif weight is None:
                    weight = INF
                yield parent, child, read_link(parent, child, data, weight, is_and)

    def weight_of(self, parent: Node, child: Node, data: Attributes) -> Any:
        """Return a link's weight by name, making sure that a missing one is meant to be 1."""
        name = self.weight
        if name in data:
            return data[name]
        if name is None or self._weight_name_checked or (name == "weight" and not data):
            return 1
        self._weight_name_checked = True
        keys: dict[str, None] = {}
        for *_, other in self.graph.edges(data=True):
            if name in other:
                return 1
            keys.update(dict.fromkeys(other))
        if name != "weight" and self.graph.number_of_edges():
            raise ProblemError(f"no link has the attribute weight={name!r}{suggest(name, keys)}")
        # "height" is one letter from "weight", and a real attribute of roads.
        meant = "cost" if "cost" in keys else nearest("weight", keys.keys() - {"height"}, 0.8)
        if meant is not None:
            raise ProblemError(
                f"links have {meant!r} but none has 'weight', so each would weigh 1, "
                f"{link_name(parent, child)} for one; pass weight={meant!r}, or weight=None for 1"
            )
        return 1


def graph_changed(node: Node) -> ProblemError:
    """Build the error for a node that vanished under a search."""
    return ProblemError(f"node {quote(node)} is gone: it, or the graph, changed under the search")
