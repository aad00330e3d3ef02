"""A problem listed in flat columns, which are quick to fill, to scan and to free."""

import operator
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from decimal import Decimal
from functools import cached_property
from itertools import chain, repeat
from typing import Any, TypeAlias

from andor.model.attributes import Attributes, Node, read_link
from andor.model.graphs import Listing
from andor.model.measures import LOWEST, node_value
from andor.model.problems import check_iterable, unpack_successor
from andor.model.query import no_estimate
from andor.model.rules import RuleNode
from andor.model.views.callbacks import CallbackView
from andor.model.views.graph import GraphView
from andor.model.views.view import View
from andor.support.errors import check_hashable
from andor.support.limits import Budget, Stop
from andor.support.numbers import INF, add, exceeds, to_float

Chosen: TypeAlias = Mapping[int, Sequence[int]]  # node -> its links in a solution graph

_STATE: Attributes = {"kind": "or", "goal": False, "cost": 0}
_GOAL: Attributes = _STATE | {"goal": True}


@contextmanager
def part_of_the_time(budget: Budget) -> Iterator[None]:
    """Give a task a third of the time that is left, so that what it finds can still be judged."""
    deadline = budget.deadline
    if deadline != INF:
        budget.deadline -= budget.remaining() * 2 / 3
    try:
        yield
    finally:
        budget.deadline = deadline


class Space:
    """The nodes and links of a problem by number, as far as the limits let it be listed.

    ``h`` is None where no estimate was given or asked for. ``doubt`` names what kept the listing
    from being whole. The links into a node are chained through ``last_in`` and ``earlier_in``.
    """

    def __init__(self, view: View, estimates: bool = False) -> None:
        self.view = view
        self.budget = view.budget
        self.measure = view.measure
        self.built_in = isinstance(view.measure, str)
        self.doubt: str | None = None

        self.number: dict[Node, int] = {}
        self.nodes: list[Node] = []
        self.attributes: list[Attributes] = []
        self.h: list[Any] = []
        self.first = [0]
        self.last_in: list[int] = []
        self.expanded = 0  # the nodes before this one have all their links

        self.parent: list[int] = []
        self.child: list[int] = []
        self.weight: list[Any] = []
        self.label: list[Any] = []
        self.earlier_in: list[int] = []
        self.details: dict[int, Attributes] = {}  # of links that may have more than those two

        self._estimates = estimates
        self._most = 0
        self._bare = (
            type(view) is CallbackView
            and not (view.problem.kind or view.problem.cost or view.without)
            and self.built_in
        )

    def fill(self, roots: Iterable[Node], max_nodes: int) -> "Space":
        """List what lies below each root in turn, breadth first."""
        self._most = max_nodes
        try:
            with part_of_the_time(self.budget):
                quick_moves = self._quick_reader()
                for root in roots:
                    if root is not None and root not in self.number:
                        self._add_node(root)
                        self._expand_all(quick_moves)
        except Stop as stop:
            self.doubt = stop.reason
            self.expanded = len(self.first) - 1
        else:
            self.expanded = len(self.nodes)
        self.first.extend(repeat(len(self.child), len(self.nodes) + 1 - len(self.first)))
        return self

    def _add_node(self, node: Node) -> int:
        number, view = len(self.nodes), self.view
        if number >= self._most:
            raise Stop("max_nodes")
        if node is None:
            check_hashable(node, "a successor")
        self.budget.check()
        if self._bare:
            attributes = _GOAL if view.is_goal is not None and view.is_goal(node) else _STATE
        else:
            attributes = view.attributes(node)
        h = None
        if self._estimates and callable(view.h) and type(node) is not RuleNode:
            h = view.h(node)
            if type(h) is not int:
                h = view.check_estimate(node, h)
        elif self._estimates:
            h = view.estimate(node, attributes, None)
        self.number[node] = number
        self.nodes.append(node)
        self.attributes.append(attributes)
        self.h.append(h)
        self.last_in.append(-1)
        return number

    def _quick_reader(self) -> Callable[[Node], Iterable[Any]] | None:
        """Return what reads an OR node's moves without a dictionary for each, if anything can."""
        view, name = self.view, self.view.query.weight
        if not self.built_in or callable(name):
            return None
        if type(view) is CallbackView and name == "weight":
            return view.problem.successors
        if type(view) is GraphView and not view.graph.is_multigraph():
            adjacency, weigh = view.graph._adj, view.weight_of
            return lambda node: [
                (child, data[name] if name in data else weigh(node, child, data), data.get("label"))
                for child, data in adjacency.get(node, {}).items()
            ]
        return None

    def _expand_all(self, quick_moves: Callable[[Node], Iterable[Any]] | None) -> None:
        nodes, first, budget = self.nodes, self.first, self.budget
        while (parent := len(first) - 1) < len(nodes):
            node, attributes = nodes[parent], self.attributes[parent]
            if attributes["goal"] or attributes["cost"] == INF:
                pass
            elif attributes.get("unexpanded"):
                self.doubt = "unexpanded"
            elif quick_moves is not None and attributes["kind"] == "or":
                budget.count_expansion()
                self._add_moves(parent, quick_moves(node))
            else:
                if type(node) is not RuleNode:
                    budget.count_expansion()
                links = self.view.links(node, attributes)
                # An AND node with only some of its links would look too cheap, so a limit must
                # strike before the first is added.
                for child in links:
                    if child not in self.number:
                        self._add_node(child)
                self.details.update(enumerate(links.values(), len(self.child)))
                self._add_moves(parent, [(child, link["weight"]) for child, link in links.items()])
            first.append(len(self.child))

    def _add_moves(self, parent: int, moves: Iterable[Any]) -> None:
        node, find, last_in = self.nodes[parent], self.number.get, self.last_in
        children, weights, labels = self.child, self.weight, self.label
        lazy = type(moves) is not list
        if lazy and not hasattr(moves, "__next__"):
            check_iterable("successors", node, moves)
        timed = lazy and self.budget.deadline != INF
        first = link = len(children)
        for move in moves:
            if timed:
                self.budget.check()
            if type(move) is tuple and len(move) == 2:
                (state, weight), label = move, None
            elif type(move) is tuple and len(move) == 3:
                state, weight, label = move
            else:
                given = unpack_successor(node, move)
                state, weight, label = given.child, given.weight, given.label
            if type(weight) is not int and not (type(weight) is float and weight > -INF):
                weight = read_link(node, state, {}, weight, under_and=False)["weight"]
            try:
                child = find(state)
            except TypeError:
                check_hashable(state, "a successor")
                raise
            if child is None:
                child = self._add_node(state)
            earlier = last_in[child]
            if earlier < first:
                self.parent.append(parent)
                children.append(child)
                weights.append(weight)
                labels.append(label)
                self.earlier_in.append(earlier)
                last_in[child] = link
                link += 1
            elif weight < weights[earlier]:  # of parallel links the cheapest counts
                weights[earlier], labels[earlier] = weight, label

    def links(self, node: int) -> range:
        """Return the links out of a node."""
        return range(self.first[node], self.first[node + 1])

    def links_in(self, node: int) -> Iterator[int]:
        """Yield the links into a node."""
        link = self.last_in[node]
        while link >= 0:
            yield link
            link = self.earlier_in[link]

    def children(self, node: int) -> list[int]:
        """Return the nodes one link below a node."""
        return self.child[self.first[node] : self.first[node + 1]]

    def options(self, node: int) -> Sequence[Sequence[int]]:
        """Return the sets of links by which a node can be in a solution graph."""
        if self.cost[node] == INF:
            return []
        if self.attributes[node]["goal"]:
            return [()]
        links = [link for link in self.links(node) if self.weight[link] != INF]
        if node not in self.ands:
            return [(link,) for link in links]
        return [links] if links and len(links) == len(self.links(node)) else []

    def link(self, link: int) -> Attributes:
        """Return a link's attributes."""
        if link in self.details:
            return self.details[link]
        label = self.label[link]
        return {"weight": self.weight[link]} | ({} if label is None else {"label": label})

    def value(self, node: int, links: Iterable[int], values: Sequence[Any]) -> Any:
        """Return a node's cost by some of its links, or INF itself if a child has no value."""
        below = [(self.link(link), values[self.child[link]]) for link in links]
        if any(value is INF for _, value in below):
            return INF
        value = node_value(self.measure, self.attributes[node], below)
        return INF if value == INF else value

    def listing(self, chosen: Chosen) -> Listing:
        """Return a part of the space under the problem's own names."""
        listing: Listing = {}
        for node, links in chosen.items():
            self.budget.check()
            below = {self.nodes[self.child[link]]: dict(self.link(link)) for link in links}
            listing[self.nodes[node]] = (dict(self.attributes[node]), below)
        return listing

    @cached_property
    def cost(self) -> list[Any]:
        """Each node's own cost."""
        return list(map(operator.itemgetter("cost"), self.attributes))

    @cached_property
    def goals(self) -> list[int]:
        """The goals that are available."""
        return [n for n, each in enumerate(self.attributes) if each["goal"] and each["cost"] != INF]

    @cached_property
    def ands(self) -> set[int]:
        """The AND nodes that are no goals."""
        nodes = enumerate(self.attributes)
        return {n for n, each in nodes if each["kind"] == "and" and not each["goal"]}

    @cached_property
    def negative(self) -> bool:
        """Whether some weight or cost is below zero."""
        return bool(min(self.weight, default=0) < 0 or min(self.cost, default=0) < 0)

    @cached_property
    def has_estimates(self) -> bool:
        """Whether any node was given an h."""
        return self.view.h is not no_estimate and self.h.count(None) < len(self.h)

    @cached_property
    def unknown(self) -> Any:
        """What a missing estimate stands for."""
        return 0 if self.built_in else LOWEST

    def adder(self, values: Iterable[Any] = ()) -> Callable[[Any, Any], Any]:
        """Return the plain ``+`` if it neither rounds nor overflows on this space's numbers."""
        columns = (self.weight, self.cost, list(values))
        types = set(map(type, chain(*columns)))
        if Decimal in types or (float in types and (self.ands or max(chain(*columns)) > 1e150)):
            return add
        return operator.add

    @cached_property
    def dust(self) -> float:
        """How far from zero rounding can leave a float here."""
        return dust_of(chain(self.weight, self.cost))

    def above(self, a: Any, b: Any) -> bool:
        """Say whether ``a > b``. A float must clear rounding error, also next to zero."""
        return above(a, b) and above(a, b, self.dust)  # the dust takes a pass over the space


def dust_of(numbers: Iterable[Any]) -> float:
    """Return what counts as zero beside these: far less than each, or left where they cancel."""
    sizes = set(numbers) - {0} | {1e-3}
    return max(1e-9 * to_float(min(map(abs, sizes))), -1e-13 * to_float(min(sizes)))


def above(a: Any, b: Any, dust: float = 0) -> bool:
    """Say whether ``a > b``, with a tolerance for floats, also inside tuples. INF tops all."""
    if a is INF or b is INF:
        return a is INF and bool(b != INF)
    if isinstance(a, tuple) and isinstance(b, tuple):
        for x, y in zip(a, b, strict=False):
            if differ(x, y):
                return above(x, y)
        return len(a) > len(b)
    if a is LOWEST or b is LOWEST:
        return a is not LOWEST
    return exceeds(a, b) and not (dust and float in (type(a), type(b)) and a < dust and -dust < b)


def differ(a: Any, b: Any, dust: float = 0) -> bool:
    """Say whether two values are further apart than rounding explains."""
    return bool(a != b) and (above(a, b, dust) or above(b, a, dust))


def whole_space(view: View, max_nodes: int, estimates: bool = False) -> Space:
    """List every node of a graph, and of any other problem what the start reaches."""
    return Space(view, estimates).fill(chain([view.start], view.nodes()), max_nodes)
