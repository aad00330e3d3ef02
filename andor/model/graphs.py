"""networkx digraphs with builders. They hold no state outside their attributes."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, TypeAlias

import networkx as nx

from andor.model.attributes import Attributes, Links, Node, read_kind, read_link
from andor.model.coupling import COUPLING, is_plain_price
from andor.model.listings import Listing
from andor.model.notebook import Pictured
from andor.model.rules import Children, Rule, RuleNode, and_links, given_links, or_link, rule_entry
from andor.support.collector import collection_paused
from andor.support.errors import ProblemError, check_hashable
from andor.support.numbers import Number, check_number
from andor.support.wording import quote, suggest

if TYPE_CHECKING:
    Graph: TypeAlias = nx.Graph[Any]
    DiGraph: TypeAlias = nx.DiGraph[Any]
else:
    Graph, DiGraph = nx.Graph, nx.DiGraph

_BEYOND_A_PRICE = COUPLING | {"label", "makes"}


class _ProblemGraph(DiGraph, Pictured):
    _node: dict[Node, Attributes]
    _succ: dict[Node, Links]
    _pred: dict[Node, Links]
    __networkx_cache__: dict[str, Any]
    frozen = False  # networkx sets it on a view, and on a graph that it freezes

    def _attributes(self, node: Node) -> Attributes:
        check_hashable(node)
        if node not in self._node or self.frozen:  # then add_node refuses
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

    def set_price(self, item: Node, cost: Number) -> None:
        """Replace the plain prices of ``item``, or give it one. Packs and least orders stay."""
        check_hashable(item)
        cost = check_number(cost, f"node {quote(item)}: cost")
        if item not in self._node:
            raise ProblemError(f"item {quote(item)} is not in the graph{suggest(item, self._node)}")
        if self._node[item].get("goal") or not self._succ[item]:
            self._node[item].update(goal=True, cost=cost)
            return
        rules = filter(_is_rule_of(item), self._succ[item])
        self.remove_nodes_from([rule for rule in rules if is_plain_price(self._node[rule])])
        self.add_rule(item, cost=cost)

    def add_rule(
        self,
        problem: Node,
        parts: Children = (),
        cost: Number = 0,
        label: Any = None,
        makes: Number = 1,
        also: Children | None = None,
        tools: Iterable[Node] | None = None,
        min_runs: Number | None = None,
        max_runs: Number | None = None,
    ) -> RuleNode:
        """Add one way to solve ``problem``, and return the AND node that stands for it.

        ``parts`` is as for :meth:`add_and`. A rule that ``makes`` several has its cost and counts
        divided by that number, exactly. The rest is for :func:`plan`, as in :class:`Rule`.
        """
        given = Rule(parts, cost, label, makes, also, tools, min_runs, max_runs)
        attributes, links = rule_entry(problem, given)
        self._make_choice(problem, has_options=True)
        nodes, successors, predecessors = self._node, self._succ, self._pred
        options, index = successors[problem], 0
        for option in reversed(options):
            if isinstance(option, RuleNode) and option.problem == problem:
                index = option.index + 1
                break
        if links:
            del attributes["goal"]
        while nodes.setdefault(rule := RuleNode(problem, index), attributes) is not attributes:
            index += 1
        # networkx's own methods take several times as long.
        options[rule] = link = {"weight": 0}
        successors[rule], predecessors[rule] = links, {problem: link}
        for part, link in links.items():
            if part not in nodes:
                nodes[part], successors[part], predecessors[part] = {}, {}, {}
            predecessors[part][rule] = link
        for item in attributes.get("also", ()):  # no link leads a search from it to this rule
            self._attributes(item)["by_product"] = True
        self.__networkx_cache__.clear()
        return rule

    def _make_choice(self, node: Node, has_options: bool) -> None:
        """Make ``node`` an OR node, whose price, if it had one, is one option among others."""
        attributes = self._attributes(node)
        kind = attributes.get("kind")
        if kind != "or" and self._succ[node] and read_kind(node, kind) == "and":
            raise _one_way_only(node)
        attributes["kind"] = "or"
        if has_options and attributes.pop("goal", False):
            self.add_rule(node, cost=attributes.pop("cost", 0))

    def _is_price(self, node: Node) -> bool:
        if not isinstance(node, RuleNode):
            return False
        attributes = self._node[node]
        return attributes.get("parts") == () and _BEYOND_A_PRICE.isdisjoint(attributes)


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
