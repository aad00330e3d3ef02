"""A problem as one call asks it, read one node at a time."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Set
from copy import copy
from functools import cached_property, partial
from itertools import islice
from typing import Any, Self

from andor.model.attributes import Attributes, Links, Node
from andor.model.coupling import COUPLING, refuse_coupling
from andor.model.measures import measure_of
from andor.model.measures.base import CostMeasure
from andor.model.measures.built_in import UNSTATED
from andor.model.problems import Heuristic, listed_once
from andor.model.query import Goal, Query, no_estimate
from andor.model.rules import RuleNode
from andor.support.errors import ProblemError, check_hashable
from andor.support.limits import UNLIMITED, Budget, Stop
from andor.support.numbers import INF, as_number, check_number, not_a_number
from andor.support.wording import quote, suggest

_NOBODY: frozenset[Node] = frozenset()


class View:
    """A problem with a query applied. Everything that it returns is a checked, fresh copy.

    A node in ``without`` has an infinite cost. ``start`` is None if the problem has none and the
    caller needs none.
    """

    listed = False  # whether nodes() can name every node
    takes_negation = False  # the call knows what a gate such as "not" means

    def __init__(self, query: Query, budget: Budget) -> None:
        self.query = query
        self.budget = budget
        self.start: Node = None
        self.measure: CostMeasure = UNSTATED
        self.goals: Mapping[Node, None] | None = None  # the goals by name, where they were given so
        self.is_goal: Callable[[Node], object] | None = None  # None: the nodes' attributes say
        self.without: frozenset[Node] = _NOBODY
        self.h: Heuristic = "h"
        self.h_is_proved = False  # the library made it, and it is admissible
        self.presentation: Mapping[str, Any] = {}  # see presentation_of
        self.guarded: Iterable[Node] | None = None  # the nodes that may reach nothing for plan

    def _apply_query(self, start: Node, measure: Any, h: Any) -> None:
        """Let the query override the problem's own start, measure and h."""
        query, budget, self._own_measure = self.query, self.budget, measure
        start = start if query.start is None else query.start
        if start is not None:
            self.start = self.require(start, "start")
        if query.measure is not None or measure is not None:
            self.measure = measure_of(measure if query.measure is None else query.measure)
        if budget.max_cost is not None and self.measure.is_numeric:
            budget.max_cost = check_number(budget.max_cost, "max_cost")
        if query.goal is not None:
            query.goal = self._set_goal(query.goal)
        if query.without is not None and (type(query.without) is not tuple or query.without):
            query.without = self.without = self._check_without(query.without)
        if query.h is not None or (h is not None and not self.own_h_misleads):
            h = h if query.h is None else query.h
            self.h = h if callable(h) else self._check_table(h)

    # What each form of problem supplies.

    def __contains__(self, node: Node) -> bool:
        return True

    def nodes(self) -> Iterable[Node]:
        """Return every node of a listed problem."""
        return ()

    def nodes_with(self, keys: frozenset[str]) -> list[Node]:
        """Return the nodes of a listed problem that have any of some attributes."""
        return []

    def guard(self, roots: Iterable[Node]) -> None:
        """Refuse by-products, tools and run limits, once one is read, if ``roots`` reach any."""
        self.guarded = roots

    def _check_coupling(self) -> None:
        view = copy(self)
        view.guarded = None
        seen = set(queue := list(self.guarded or ()))
        for node in queue:
            self.budget.check()
            refuse_coupling(node, attributes := view.attributes(node))
            if attributes["cost"] != INF:
                queue += (new := [n for n in view.links(node, attributes) if n not in seen])
                seen.update(new)
        self.guarded = None

    def has_at_most(self, most: int) -> bool:
        """Say whether a listed problem is that small, without counting all of a large one."""
        return next(islice(self.nodes(), most, None), None) is None

    def _attributes(self, node: Node) -> Attributes:
        raise NotImplementedError

    def _links(self, node: Node, attributes: Attributes) -> Iterable[tuple[Node, Attributes]]:
        raise NotImplementedError

    def _own_goals(self) -> Set[Node] | None:
        """Return the goals that the problem has without the query, or None if they are unknown."""
        return None

    def _has_own_weights(self) -> bool:
        """Say whether the links have a ``weight``, besides the one that the query names."""
        return True

    def unused_weights(self) -> list[str] | None:
        """Where no link has a weight, so that each counts 1, name their numeric attributes."""
        return None

    def predecessors(self, node: Node) -> Links:
        """Return the links into a node of a state space, by parent."""
        raise ProblemError("a search from the goal needs a graph, or a Problem with predecessors")

    # What the searches read.

    def attributes(self, node: Node) -> Attributes:
        """Return a node's attributes; kind, goal and cost are always among them."""
        attributes = self._attributes(node)
        if self.guarded is not None and self.listed and not COUPLING.isdisjoint(attributes):
            self._check_coupling()
        if self.is_goal is not None:
            attributes["goal"] = bool(self.is_goal(node))
        if self.without and node in self.without:
            attributes["cost"] = INF
        return attributes

    def links(self, node: Node, attributes: Attributes) -> Links:
        """Return a node's links, each with its weight. Goals and open tips have none."""
        if attributes["goal"] or attributes.get("unexpanded"):
            return {}
        return self.all_links(node, attributes)

    def all_links(self, node: Node, attributes: Attributes) -> Links:
        """Return a node's links, even if it is a goal."""
        is_and = attributes["kind"] == "and"
        links = self.merged(node, self._links(node, attributes), is_and)
        return self.measure.check_links(node, links, is_and)

    def merged(self, node: Node, links: Iterable[tuple[Node, Attributes]], is_and: bool) -> Links:
        """Make one link of parallel ones. Out of an OR node, the cheapest counts."""
        merged: Links = {}
        for child, link in links:
            rival = merged.setdefault(child, link)
            if rival is link:
                if len(merged) > self.budget.max_nodes:
                    raise Stop("max_nodes")
            elif is_and:
                merged[child] = self.measure.merge_parts(node, child, rival, link)
            elif link["weight"] < rival["weight"]:
                merged[child] = link
        return merged

    def estimate(self, node: Node, attributes: Attributes, missing: Any = 0) -> Any:
        """Return h at a node that is no goal. A function is not asked about rule nodes."""
        h = self.h
        if isinstance(h, str):
            if h not in attributes or self.own_h_misleads:
                return missing
            return self.check_estimate(node, attributes[h])
        if callable(h):
            return missing if isinstance(node, RuleNode) else self.check_estimate(node, h(node))
        try:
            value = h[node]  # not get, which passes over a defaultdict's default
        except KeyError:
            return missing
        return self.check_estimate(node, value)

    def has_h(self) -> bool:
        """Say whether any node could have an h."""
        return self.h is not no_estimate and (self.listed or not isinstance(self.h, str))

    def tests_goals(self) -> bool:
        """Say whether the goals are known only by a predicate."""
        return self.is_goal is not None and self.goals is None

    def forget_h(self) -> None:
        """Go on without h, for a search that does not use it."""
        self.h = self.query.h = no_estimate

    @cached_property
    def own_h_misleads(self) -> bool:
        """Whether the problem's h estimates another measure, weight or goal than the query's."""
        query, stated = self.query, self._own_measure
        if query.h is not None:
            return False
        if stated is not None and measure_of(stated).public != self.measure.public:
            return True
        if query.weight != "weight" and self._has_own_weights():
            return True
        if query.goal is None:
            return False
        own = self._own_goals()
        return own is None or (bool(own) and (self.goals is None or own != self.goals.keys()))

    def unlimited(self) -> Self:
        """Return the view without the run's limits, for a result to read at leisure."""
        view = copy(self)
        view.budget = Budget(max_memory=UNLIMITED)
        return view

    def check_estimate(self, node: Node, value: Any) -> Any:
        """Refuse what cannot be an estimate. A measure of the user's has values of its own."""
        number = as_number(value)
        if number is not None:
            return number
        if self.measure.is_numeric or value is None or value != value:
            raise not_a_number(value, f"node {quote(node)}: h")
        return value

    def require(self, node: Node, role: str) -> Node:
        """Return ``node``, or refuse it if the problem cannot have it."""
        if self.listed and self.__contains__(node):  # twice as quick as `in`
            return node
        check_hashable(node, role)
        if self.listed:
            raise ProblemError(
                f"{role} {quote(node)} is not in the graph{suggest(node, self.nodes())}"
            )
        return node

    def _set_goal(self, goal: Goal) -> Goal:
        """Apply the goals, and return them in a form that can be read again."""
        if self.listed and self.__contains__(goal):
            self.goals = {goal: None}
            self.is_goal = self.goals.__contains__
            return goal
        if callable(goal):
            self.is_goal = goal
            return goal
        goal = listed_once(goal)
        may_be_state = not self.listed and isinstance(goal, Hashable)
        is_unlike_start = not may_be_state or type(goal) is not type(self.start)
        nodes = goal if isinstance(goal, list) else [goal]
        if isinstance(goal, (Set, range)) and is_unlike_start:
            nodes = sorted(goal, key=repr)  # ties follow the order, so it must be a fixed one
        self.goals = {self.require(node, "goal"): None for node in nodes}
        self.is_goal = (self.goals | {goal: None} if may_be_state else self.goals).__contains__
        if type(goal) is tuple and not self.listed and _nesting(goal) > _nesting(self.start):
            self.is_goal = partial(_is_tuple_goal, goal)
        return goal

    def _check_without(self, nodes: Any) -> frozenset[Node]:
        if self.listed:
            is_node = nodes in self
        else:
            start = self.start
            is_node = isinstance(nodes, type(start)) and _nesting(nodes) == _nesting(start)
        if isinstance(nodes, str) or not isinstance(nodes, Iterable) or (is_node and nodes):
            raise ProblemError(f"without must be a list of nodes, not {quote(nodes)}")
        return frozenset([self.require(node, "without") for node in nodes])

    def _check_table(self, h: object) -> Heuristic:
        if isinstance(h, Mapping):
            if self.listed and h and not hasattr(h, "__missing__") and self._is_foreign(h):
                key = next(iter(h))
                raise ProblemError(
                    f"no key of h is a node: {quote(key)} is none{suggest(key, self.nodes())}"
                )
            return h
        if not isinstance(h, str):
            raise ProblemError(
                f"h must be a function of the node, a mapping or an attribute name, not {quote(h)}"
            )
        if h != "h" and not any(h in self._attributes(node) for node in self.nodes()):
            known = {key: None for node in self.nodes() for key in self._attributes(node)}
            raise ProblemError(f"no node has the attribute h={h!r}{suggest(h, known)}")
        return h

    def _is_foreign(self, h: Mapping[Node, Any]) -> bool:
        return self.start not in h and not any(map(self.__contains__, h))


def _nesting(node: Node) -> int:
    """Return how deep a node's first members are nested, which tells it from a list of nodes."""
    depth = 0
    while isinstance(node, (tuple, frozenset)):
        depth, node = depth + 1, next(iter(node), None)
    return depth


def _is_tuple_goal(goal: tuple[Node, ...], node: Node) -> bool:
    """Test for a goal that is a tuple unlike the start, and so may have been meant as several."""
    if node in goal:
        raise ProblemError(
            f"goal {quote(goal)} may be one node or several, as {quote(node)} is a node too; "
            f"put it or them in a list"
        )
    return bool(node == goal)
