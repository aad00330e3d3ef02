"""A problem listed in flat columns, which are quick to fill, to scan and to free."""

import operator
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import cached_property
from itertools import chain
from typing import Any, TypeAlias

from andor.model.attributes import Attributes, Links, Node
from andor.model.listings import Listing
from andor.model.measures.custom import LOWEST
from andor.model.problems import check_iterable, unpack_successor
from andor.model.query import no_estimate
from andor.model.rules import RuleNode
from andor.model.views.callbacks import CallbackView
from andor.model.views.graph import GraphView
from andor.model.views.view import View
from andor.support.limits import Stop
from andor.support.numbers import INF, add, as_number
from andor.verify.attempts import Attempt
from andor.verify.measures import costing_of
from andor.verify.tolerance import above, dust_of
from andor.verify.walks import components, in_time

Pause: TypeAlias = "Callable[[Space], bool] | None"

_STATE: Attributes = {"kind": "or", "goal": False, "cost": 0}
_GOAL: Attributes = _STATE | {"goal": True}


class Space:
    """The nodes and links of a problem by number, as far as the limits let it be listed.

    ``h`` is None where no estimate was given or asked for. ``doubt`` names what kept the listing
    from being whole. The links out of a node lie together. Those into it are chained through
    ``last_in`` and ``earlier_in``.
    """

    unreached: Container[int] = frozenset()  # the nodes that no root was shown to reach

    def __init__(
        self, view: View, roots: Iterable[Node], estimates: bool = False, pause: Pause = None
    ) -> None:
        """List what lies below each root in turn, breadth first."""
        self.view, self.budget, self.costing = view, view.budget, costing_of(view)
        self.doubt: str | None = None
        self.expanded = 0  # the nodes before this one have all their links

        self.number: dict[Node, int] = {}
        self.nodes: list[Node] = []
        self.attributes: list[Attributes] = []
        self.h: list[Any] = []
        self.cost: list[Any] = []  # each node's own
        self.goals: list[int] = []  # those that are available
        self.ands: set[int] = set()  # the AND nodes that are no goals
        self.last_in: list[int] = []
        self._first: list[int] = []  # of the links out
        self._end: list[int] = []

        self.parent: list[int] = []
        self.child: list[int] = []
        self.weight: list[Any] = []
        self.label: list[Any] = []
        self.earlier_in: list[int] = []
        self.details: dict[int, Attributes] = {}  # of links that may have more than those two

        self._estimates, self._most = estimates, view.budget.max_nodes
        self._bare = (
            type(view) is CallbackView
            and not (view.problem.kind or view.problem.cost or view.without)
            and self.costing.numeric
        )
        self._quick_moves, self._roots = self._quick_reader(), iter(roots)
        self._list(pause)

    @property
    def paused(self) -> bool:
        """Whether the listing can go on."""
        return self.doubt == "paused"

    def list_on(self, pause: Pause = None) -> None:
        """Go on with a paused listing, to its end or until ``pause`` says so."""
        if self.paused:
            self.doubt = None
            self._forget()
            self._list(pause)

    def _forget(self) -> None:
        """Drop what was worked out from fewer nodes."""
        for name in ("negative", "has_estimates", "dust"):
            vars(self).pop(name, None)

    def _list(self, pause: Pause) -> None:
        with Attempt(budget=self.budget) as attempt:
            self._expand_all(pause)
            for root in self._roots:
                if root is not None and root not in self.number:
                    self._add_node(root)
                    self._expand_all(pause)
        self.doubt = attempt.doubt or self.doubt

    def _add_node(self, node: Node) -> int:
        number, view = len(self.nodes), self.view
        if number >= self._most:
            raise Stop("max_nodes")
        if not number & 15 or self.budget.deadline != INF:
            self.budget.check()
        if self._bare:
            attributes = _GOAL if view.is_goal is not None and view.is_goal(node) else _STATE
        else:
            attributes = view.attributes(node)
        h = None
        if self._estimates and callable(view.h) and type(node) is not RuleNode:
            if type(h := view.h(node)) is not int:
                h = view.check_estimate(node, h)
        elif self._estimates:
            h = view.estimate(node, attributes, None)
        cost = self.costing.own_cost(attributes)
        self.number[node] = number
        self.nodes.append(node)
        self.attributes.append(attributes)
        self.h.append(h)
        self.cost.append(cost)
        self.last_in.append(-1)
        self._first.append(0)
        self._end.append(0)
        if attributes["goal"]:
            if cost != INF:
                self.goals.append(number)
        elif attributes["kind"] == "and":
            self.ands.add(number)
        return number

    def _quick_reader(self) -> Callable[[Node], Iterable[Any]] | None:
        """Return what reads an OR node's moves without a dictionary for each, if anything can."""
        view, name = self.view, self.view.query.weight
        if not self.costing.numeric or callable(name):
            return None
        if type(view) is CallbackView and name == "weight":
            return view.problem.successors
        if type(view) is GraphView and not view.graph.is_multigraph():
            adjacency, weigh, plain = view.graph._adj, view.weight_of, name in ("weight", None)
            return lambda node: [
                (n, data[name] if name in data else weigh(node, n, data), data.get("label"))
                if (plain or name in data) and "p" not in data and "count" not in data
                else (n, None)  # no weight, which leaves the node to the view
                for n, data in adjacency.get(node, {}).items()
            ]
        return None

    def _expand_all(self, pause: Pause) -> None:
        while self.expanded < len(self.nodes):
            if pause is not None and not self.expanded & 15 and pause(self):
                raise Stop("paused")
            self._expand(self.expanded)
            self.expanded += 1

    def _expand(self, parent: int) -> None:
        node, attributes = self.nodes[parent], self.attributes[parent]
        if attributes["goal"] or attributes["cost"] == INF:
            return
        if attributes.get("unexpanded"):
            self.doubt = "unexpanded"
            return
        if type(node) is not RuleNode:
            self.budget.count_expansion()
        quick = self._quick_moves if attributes["kind"] == "or" else None
        self._first[parent] = len(self.child)
        try:
            if quick is None or not self._add_moves(parent, quick(node)):
                self._add_links(parent, self.view.links(node, attributes))
        finally:
            self._end[parent] = len(self.child)

    def _add_links(self, parent: int, links: Links) -> None:
        # An AND node with only some of its links would look too cheap, so a limit must strike
        # before the first is added.
        for child in links:
            if child not in self.number:
                self._add_node(child)
        self._add_moves(parent, [(child, link["weight"]) for child, link in links.items()])
        for link in range(self._first[parent], len(self.child)):
            self.details[link] = links[self.nodes[self.child[link]]]

    def _add_moves(self, parent: int, moves: Any) -> bool:
        """Add plain moves. At one that the view has to judge, stop and return False."""
        node, find, last_in = self.nodes[parent], self.number.get, self.last_in
        children, weights, labels = self.child, self.weight, self.label
        lazy = type(moves) is not list
        if lazy and not hasattr(moves, "__next__"):
            check_iterable("successors", node, moves)
        timed = lazy and self.budget.deadline != INF
        first, link, repeats = self._first[parent], len(children), 0
        for move in moves:
            if timed:
                self.budget.check()
            if type(move) is tuple and len(move) == 2:
                (state, weight), label = move, None
            elif type(move) is tuple and len(move) == 3:
                state, weight, label = move
            else:
                given = unpack_successor(node, move)
                if given.count != 1 or given.p is not None:
                    return False
                state, weight, label = given.child, given.weight, given.label
            if type(weight) is not int and not (type(weight) is float and weight > -INF):
                if (weight := as_number(weight)) is None:
                    return False
            try:
                child = find(state)
            except TypeError:
                return False
            if child is None:
                if state is None:
                    return False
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
            elif (repeats := repeats + 1) > self._most:  # endless moves need bring no new node
                raise Stop("max_nodes")
            elif weight < weights[earlier]:  # of parallel links the cheapest counts
                weights[earlier], labels[earlier] = weight, label
        return True

    def links(self, node: int) -> range:
        """Return the links out of a node."""
        return range(self._first[node], self._end[node])

    def links_in(self, node: int) -> Iterator[int]:
        """Yield the links into a node."""
        link = self.last_in[node]
        while link >= 0:
            yield link
            link = self.earlier_in[link]

    def children(self, node: int) -> list[int]:
        """Return the nodes one link below a node."""
        return self.child[self._first[node] : self._end[node]]

    def ends(self, links: Iterable[int]) -> list[int]:
        """Return the nodes that some links lead to."""
        return [self.child[link] for link in links]

    def components(self) -> Iterator[tuple[list[int], bool]]:
        """Yield each component after those below it, and whether it has a cycle."""
        return components(range(len(self.nodes)), self.children, self.budget)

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
        label = {} if self.label[link] is None else {"label": self.label[link]}
        return self.details.get(link) or {"weight": self.weight[link], **label}

    def value(self, node: int, links: Iterable[int], values: Sequence[Any]) -> Any:
        """Return a node's cost by some of its links, or INF itself if a child has no value."""
        below = [(self.link(link), values[self.child[link]]) for link in links]
        if any(value is INF for _, value in below):
            return INF
        value = self.costing.value(self.attributes[node], below)
        return INF if value == INF else value

    def listing(self, chosen: Mapping[int, Sequence[int]]) -> Listing:
        """Return some nodes, each with some of its links, under the problem's own names."""
        listing: Listing = {}
        for node, links in in_time(chosen.items(), self.budget):
            below = {self.nodes[self.child[link]]: dict(self.link(link)) for link in links}
            listing[self.nodes[node]] = (dict(self.attributes[node]), below)
        return listing

    @cached_property
    def negative(self) -> bool:
        """Whether some weight or cost is below zero."""
        return bool(min(self.weight, default=0) < 0 or min(self.cost, default=0) < 0)

    @cached_property
    def has_estimates(self) -> bool:
        """Whether any node was given an h."""
        return self.view.h is not no_estimate and self.h.count(None) < len(self.h)

    def filled(self, estimates: Iterable[Any]) -> list[Any]:
        """Return estimates with what a missing one stands for in its place."""
        unknown = 0 if self.costing.numeric else LOWEST
        return [unknown if each is None else each for each in estimates]

    def h_used(self, node: int) -> Any:
        """Return the h that a path search uses: at a goal, its cost."""
        return self.cost[node] if self.attributes[node]["goal"] else self.h[node] or 0

    def is_rule(self, node: int) -> bool:
        """Say whether a node stands for a rule, about which a function h is not asked."""
        return type(self.nodes[node]) is RuleNode

    def needs_h(self, node: int) -> bool:
        """Say whether a search would ask for a node's estimate."""
        settled = self.attributes[node]["goal"] or self.cost[node] == INF
        return not settled and not self.is_rule(node)

    @property
    def recursive(self) -> bool:
        """Whether each node's cost follows from its children's."""
        return self.costing.recursive or not self.ands

    def adder(self, values: Iterable[Any] = ()) -> Callable[[Any, Any], Any]:
        """Return the plain ``+`` if it neither rounds nor overflows on this space's numbers."""
        columns = (self.weight, self.cost, list(values))
        types = set(map(type, chain(*columns)))
        overflows = float in types and (self.ands or max(chain(*columns)) > 1e150)
        return add if overflows or Decimal in types else operator.add

    @cached_property
    def dust(self) -> float:
        """How far from zero rounding can leave a float here."""
        return dust_of(chain(self.weight, self.cost))

    def above(self, a: Any, b: Any, tolerance: float = 1e-9) -> bool:
        """Say whether ``a > b``. A float must clear rounding error, also where costs cancel."""
        if type(a) is type(b) is int:
            return a > b
        # The dust takes a pass over the space, which most calls can do without.
        return above(a, b, 0, tolerance) and above(a, b, self.dust, tolerance)


def whole_space(view: View, estimates: bool = False, pause: Pause = None) -> Space:
    """List every node of a graph, and of any other problem what the start reaches."""
    return Space(view, chain([view.start], view.nodes()), estimates, pause)
