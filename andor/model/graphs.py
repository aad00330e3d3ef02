"""networkx digraphs with builders. They hold no state outside their attributes."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeAlias

import networkx as nx

from andor.model.attributes import Attributes, Links, Node, read_kind, read_link
from andor.model.listings import Listing
from andor.model.notebook import Pictured
from andor.model.rules import Children, Rule, RuleNode, and_links, given_links, or_link, rule_entry
from andor.support.collector import collection_paused
from andor.support.errors import ProblemError, check_hashable
from andor.support.numbers import Number, check_number
from andor.support.wording import quote

if TYPE_CHECKING:
    Graph: TypeAlias = nx.Graph[Any]
    DiGraph: TypeAlias = nx.DiGraph[Any]
else:
    Graph, DiGraph = nx.Graph, nx.DiGraph


class _ProblemGraph(DiGraph, Pictured):
    _node: dict[Node, Attributes]
    _succ: dict[Node, Links]
    _pred: dict[Node, Links]

    def _attributes(self, node: Node) -> Attributes:
        check_hashable(node)
        if node not in self._node:
            self.add_node(node)
        return self._node[node]

    def _add_cheaper_link(self, parent: Node, child: Node, link: Attributes) -> None:
        old = self._succ[parent].get(child)
        if old is None:
            self.add_edges_from([(parent, child, link)])
        elif link["weight"] < old.get("weight", 1):
            old.clear()
            old.update(link)

    def add_goal(self, node: Node, cost: Number = 0) -> None:
        """Make ``node`` a solved problem. Of two prices, the cheaper stays."""
        cost = check_number(cost, f"node {quote(node)}: cost")
        attributes = self._attributes(node)
        if not attributes.get("goal") or cost < attributes.get("cost", 0):
            attributes.update(goal=True, cost=cost)


class StateSpaceGraph(_ProblemGraph):
    """A graph of states and the moves between them.

    >>> import andor
    >>> roads = andor.StateSpaceGraph(start="home")
    >>> roads.add_move("home", "work", 3, label="cycle")
    >>> roads.add_goal("work")
    >>> andor.astar(roads).actions
    ['cycle']
    """

    def add_move(self, a: Node, b: Node, weight: Number = 1, label: Any = None) -> None:
        """Add one operator application. Of two moves from ``a`` to ``b``, the cheaper stays."""
        link = read_link(a, b, {} if label is None else {"label": label}, weight, under_and=False)
        check_hashable(b)
        self._attributes(a)
        self._add_cheaper_link(a, b, link)


class AndOrGraph(_ProblemGraph):
    """A graph of problems and the ways to reduce them.

    >>> import andor
    >>> cart = andor.AndOrGraph(start="cart")
    >>> cart.add_rule("cart", {"wheel": 4}, cost=2)
    RuleNode('cart', 0)
    >>> cart.add_goal("wheel", cost=6)
    >>> andor.solve(cart).cost
    26
    """

    def add_or(self, node: Node, children: Children) -> None:
        """Let any one child solve ``node``.

        ``children`` is a list, or a mapping from child to a weight or to link attributes.
        Weights default to 0.
        """
        links = [
            (child, or_link(node, child, given))
            for child, given in given_links(node, children, "weight")
        ]
        self._make_choice(node, has_options=bool(links))
        for child, link in links:
            self._add_cheaper_link(node, child, link)

    def add_and(self, node: Node, children: Children, cost: Number = 0) -> None:
        """Let all the children together solve ``node``; with none, it is a goal.

        ``children`` is a list, where a child listed twice counts twice, or a mapping from child
        to a count or to link attributes. Weights default to 0.
        """
        cost = check_number(cost, f"node {quote(node)}: cost")
        _, links = and_links(node, children)
        if not links:
            self.add_goal(node, cost)
            if not self._succ[node]:
                self._node[node]["kind"] = "and"
            return
        attributes = self._attributes(node)
        if self._succ[node] or attributes.get("goal"):
            raise _one_way_only(node)
        attributes.update(kind="and", cost=cost)
        self.add_edges_from((node, child, link) for child, link in links.items())

    def add_goal(self, node: Node, cost: Number = 0) -> None:
        """Make ``node`` a solved problem, at a price.

        A problem that also has rules or children may be bought or made: the price becomes a rule
        without parts. Of two prices, the cheaper stays.
        """
        check_hashable(node)
        if self._succ.get(node):
            node = next(filter(self._is_price, reversed(self._succ[node])), None) or self.add_rule(
                node, cost=cost
            )
        super().add_goal(node, cost)

    def add_rule(
        self,
        problem: Node,
        parts: Children = (),
        cost: Number = 0,
        label: Any = None,
        makes: Number = 1,
    ) -> RuleNode:
        """Add one way to solve ``problem``, and return the AND node that stands for it.

        ``parts`` is as for :meth:`add_and`. A rule that ``makes`` several has its cost and counts
        divided by that number, exactly.
        """
        attributes, links = rule_entry(problem, Rule(parts, cost, label, makes))
        self._make_choice(problem, has_options=True)
        own = filter(_is_rule_of(problem), reversed(self._succ[problem]))
        rule = RuleNode(problem, next((each.index + 1 for each in own), 0))
        while rule in self._node:
            rule = RuleNode(problem, rule.index + 1)
        if links:
            del attributes["goal"]
        self.add_node(rule, **attributes)
        self.add_edge(problem, rule, weight=0)
        self.add_edges_from([(rule, part, link) for part, link in links.items()])
        return rule

    def _make_choice(self, node: Node, has_options: bool) -> None:
        """Make ``node`` an OR node, whose price, if it had one, is one option among others."""
        attributes = self._attributes(node)
        if self._succ[node] and read_kind(node, attributes.get("kind")) == "and":
            raise _one_way_only(node)
        attributes["kind"] = "or"
        if has_options and attributes.pop("goal", False):
            self.add_rule(node, cost=attributes.pop("cost", 0))

    def _is_price(self, node: Node) -> bool:
        if not isinstance(node, RuleNode):
            return False
        return self._node[node].get("parts") == () and "label" not in self._node[node]


def _is_rule_of(problem: Node) -> Callable[[Node], bool]:
    return lambda node: isinstance(node, RuleNode) and node.problem == problem


def _one_way_only(node: Node) -> ProblemError:
    return ProblemError(
        f"node {quote(node)} cannot be an AND node and also have another way to solve it; "
        "use add_rule for each way"
    )


@collection_paused
def graph_of(listing: Listing, **graph_attributes: Any) -> AndOrGraph:
    """Turn a listing into a graph, which takes over the listing's attribute dictionaries."""
    graph = AndOrGraph(**graph_attributes)
    # Filling the adjacency directly is three times as quick as add_edges_from.
    nodes, successors, predecessors = graph._node, graph._succ, graph._pred
    for node, (attributes, links) in listing.items():
        nodes[node] = attributes
        successors[node] = dict(links)
        predecessors[node] = {}
    for node, links in successors.items():
        for child, link in links.items():
            predecessors[child][node] = link
    return graph


def listing_of(graph: Graph) -> Listing:
    """Read a graph that the library made, whose attributes need no checks, as a listing."""
    nodes, adjacency = graph._node, graph._adj  # type: ignore[attr-defined]
    return {node: (nodes[node], links) for node, links in adjacency.items()}
