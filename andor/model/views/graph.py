"""A networkx graph as a problem."""

from collections.abc import Iterable, Iterator, Set
from functools import cached_property, partial
from itertools import chain
from typing import Any

from andor.model.attributes import Attributes, Links, Node, check_parts, read_link, read_node
from andor.model.notation import presentation_of
from andor.model.query import Query
from andor.model.views.view import View
from andor.support.errors import ProblemError, check_hashable
from andor.support.limits import Budget
from andor.support.numbers import INF, as_number
from andor.support.wording import link_name, nearest, quote, suggest


class GraphView(View):
    """A networkx graph, read as it is."""

    listed = True

    def __init__(self, graph: Any, query: Query, budget: Budget) -> None:
        View.__init__(self, query, budget)
        self.graph = graph
        self.weight = query.weight
        if "notation" in graph.graph:
            self.presentation = presentation_of(graph.graph)
        if self.weight != "weight":
            check_hashable(self.weight or "", "the attribute name weight")
        self._apply_query(graph.graph.get("start"), graph.graph.get("measure"), None)

    def __contains__(self, node: Node) -> bool:
        try:
            return node in self.graph._node
        except TypeError:
            return False

    def nodes(self) -> Iterable[Node]:
        return self.graph._node  # type: ignore[no-any-return]

    def nodes_with(self, keys: frozenset[str]) -> list[Node]:
        return [node for node, given in self.graph._node.items() if not keys.isdisjoint(given)]

    def _own_goals(self) -> Set[Node]:
        return {node for node, attributes in self.graph._node.items() if attributes.get("goal")}

    def _has_own_weights(self) -> bool:
        return any(data.get("weight") for data in self._all_data())  # a builder's 0 is none

    def _all_data(self) -> Iterator[Attributes]:
        found = chain.from_iterable(children.values() for children in self.graph._adj.values())
        if self.graph.is_multigraph():
            return chain.from_iterable(parallel.values() for parallel in found)
        return found

    def unused_weights(self) -> list[str] | None:
        if self.weight != "weight" or self._keys is None:
            return None
        return [str(key) for key, value in self._keys.items() if as_number(value) is not None]

    @cached_property
    def _keys(self) -> Attributes | None:
        """The links' attributes, each with one of its values; None if some link has the weight."""
        keys: Attributes = {}
        for data in filter(None, self._all_data()):
            if self.weight in data:
                return None
            keys.update(data)
        return keys

    def _attributes(self, node: Node) -> Attributes:
        if node not in self.graph._node:
            raise graph_changed(node)
        attributes = read_node(node, self.graph._node[node], self.takes_negation)
        if attributes["kind"] == "and" and not self.graph.is_directed():
            raise ProblemError(
                f"node {quote(node)} is an AND node in an undirected graph, where its parents "
                "would count as its parts; use a DiGraph"
            )
        return attributes

    def _links(self, node: Node, attributes: Attributes) -> Iterator[tuple[Node, Attributes]]:
        children = self.graph._adj.get(node)
        if children is None:
            raise graph_changed(node)
        is_and = attributes["kind"] == "and"
        if is_and and not attributes["goal"] and not attributes.get("unexpanded"):
            check_parts(node, attributes.get("parts"), children)
        for child, given in list(children.items()):
            for link in self.read_links(node, child, given, is_and):
                yield child, link

    def predecessors(self, node: Node) -> Links:
        parents = self.graph._pred if self.graph.is_directed() else self.graph._adj
        links = (
            (parent, link)
            for parent, given in parents[node].items()
            for link in self.read_links(parent, node, given, False)
        )
        return self.merged(node, links, False)

    def read_links(self, parent: Node, child: Node, given: Any, is_and: bool) -> list[Attributes]:
        """Check what the graph holds between two nodes: one link, or a multigraph's several."""
        links = [given]
        if self.graph.is_multigraph():
            links = [{**data, "key": key} for key, data in given.items()]
        if not callable(self.weight):
            weights = [self.weight_of(parent, child, data) for data in links]
        else:
            # As in networkx, the function sees a multigraph's parallel links all at once.
            weights = [self._weigh(parent, child, given)]
            if len(links) > 1 and is_and:
                weights = [self._weigh(parent, child, {k: data}) for k, data in given.items()]
            elif len(links) > 1:
                links = [max(links, key=partial(self._weighs, parent, child, given, weights[0]))]
        return [
            read_link(parent, child, *pair, is_and) for pair in zip(links, weights, strict=True)
        ]

    def _weigh(self, parent: Node, child: Node, given: Any) -> Any:
        self.budget.check()
        weight = self.weight(parent, child, given)  # type: ignore[misc, operator]
        return INF if weight is None else weight

    def _weighs(self, parent: Node, child: Node, given: Any, weight: Any, link: Attributes) -> bool:
        """Say whether one of some parallel links has their weight when it stands alone."""
        try:
            return bool(self._weigh(parent, child, {link["key"]: given[link["key"]]}) == weight)
        except (KeyError, ValueError):  # the function wants one of the others
            return False

    def weight_of(self, parent: Node, child: Node, data: Attributes) -> Any:
        """Return a link's weight by name, making sure that a missing one is meant to be so."""
        name = self.weight
        if name in data:
            return data[name]
        if name is None or (name == "weight" and not data):
            return 1
        if name != "weight":
            if self._keys is not None:
                hint = suggest(name, self._keys)
                raise ProblemError(f"no link has the attribute weight={name!r}{hint}")
            if data.get("weight") == 0 and "kind" in self.graph._node[parent]:
                return 0  # a builder's link, which weighs nothing unless it is told to
            raise ProblemError(
                f"{link_name(parent, child)} has no {name!r}, though other links have; give it "
                "one, or pass a function as the weight"
            )
        if self._misspelt_weight is not None:
            raise ProblemError(
                f"links have {self._misspelt_weight!r} but none has 'weight', so each would weigh "
                f"1, {link_name(parent, child)} for one, as it does with the weight None",
                advice=("weight", self._misspelt_weight),
            )
        return 1

    @cached_property
    def _misspelt_weight(self) -> object | None:
        keys = (self._keys or {}).keys()
        # "height" is one letter from "weight", and a real attribute of roads.
        return "cost" if "cost" in keys else nearest("weight", keys - {"height"}, 0.8)


def graph_changed(node: Node) -> ProblemError:
    """Build the error for a node that vanished under a search."""
    return ProblemError(f"node {quote(node)} is gone: it, or the graph, changed under the search")
