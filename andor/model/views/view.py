"""A problem as one call asks it, read one node at a time."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Set
from copy import copy
from functools import cached_property
from typing import Any, Self

from andor.model.attributes import Attributes, Links, Node, check_outcomes, refuse_probabilities
from andor.model.measures import MeasureLike, check_measure
from andor.model.problems import Heuristic
from andor.model.query import Goal, Query
from andor.model.rules import RuleNode
from andor.support.errors import ProblemError, check_hashable
from andor.support.limits import UNLIMITED, Budget
from andor.support.numbers import INF, as_number, check_number, not_a_number
from andor.support.wording import quote, suggest


class View:
    """A problem with a query applied. Everything that it returns is a checked, fresh copy.

    A node in ``without`` has an infinite cost. ``start`` is None if the problem has none and the
    caller needs none.
    """

    listed = False  # whether nodes() can name every node
    start: Node = None
    measure: MeasureLike = "sum"
    measure_stated = False
    goals: Mapping[Node, None] | None = None  # the goals by name, where they were given so
    is_goal: Callable[[Node], object] | None = None  # None: the nodes' attributes say
    without: frozenset[Node] = frozenset()
    h: Heuristic = "h"

    def __init__(self, query: Query, budget: Budget, start: Node, measure: Any, h: Any) -> None:
        self.query = query
        self.budget = budget
        start = start if query.start is None else query.start
        if start is not None:
            self.start = self.require(start, "start")
        measure = measure if query.measure is None else query.measure
        if measure is not None:
            self.measure = "sum" if measure == "sum" else check_measure(measure)
            self.measure_stated = True
        if budget.max_cost is not None and isinstance(self.measure, str):
            budget.max_cost = check_number(budget.max_cost, "max_cost")
        if query.goal is not None:
            self._set_goal(query.goal)
        if query.without is not None and (type(query.without) is not tuple or query.without):
            if isinstance(query.without, str) or not isinstance(query.without, Iterable):
                raise ProblemError(f"without must be a list of nodes, not {quote(query.without)}")
            self.without = frozenset([self.require(n, "without") for n in query.without])
            query.without = self.without  # an iterator could not be read again
        if query.h is not None or (h is not None and not self.own_h_misleads):
            h = h if query.h is None else query.h
            self.h = h if callable(h) else self._check_table(h)

    # What each form of problem supplies.

    def __contains__(self, node: Node) -> bool:
        return True

    def nodes(self) -> Iterable[Node]:
        """Return every node of a listed problem."""
        return ()

    def _attributes(self, node: Node) -> Attributes:
        raise NotImplementedError

    def _links(self, node: Node, attributes: Attributes) -> Links:
        raise NotImplementedError

    def _own_goals(self) -> Set[Node] | None:
        """Return the goals that the problem has without the query, or None if they are unknown."""
        return None

    def predecessors(self, node: Node) -> Links:
        """Return the links into a node of a state space, by parent."""
        raise ProblemError("a search from the goal needs a graph, or a Problem with predecessors")

    # What the searches read.

    def attributes(self, node: Node) -> Attributes:
        """Return a node's attributes; kind, goal and cost are always among them."""
        attributes = self._attributes(node)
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
        return self.checked_links(node, attributes, self._links(node, attributes))

    def checked_links(self, node: Node, attributes: Attributes, links: Links) -> Links:
        """Check a node's links against the measure."""
        is_and = attributes["kind"] == "and"
        if is_and and self.measure == "expected":
            return check_outcomes(node, links)
        if not self.measure_stated:
            refuse_probabilities(node, links, is_and)
        return links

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

    @cached_property
    def own_h_misleads(self) -> bool:
        """Whether the problem's h estimates the way to other goals than the query's."""
        if self.query.goal is None or self.query.h is not None:
            return False
        own = self._own_goals()
        return own is None or (bool(own) and (self.goals is None or own != self.goals.keys()))

    def without_query(self) -> Self:
        """Return the view with the problem's own goals, and with every node available."""
        view = copy(self)
        view.goals, view.is_goal, view.without = None, None, frozenset()
        return view

    def lift_limits(self) -> None:
        """Let a finished run's result read on at leisure."""
        self.budget = Budget(max_memory=UNLIMITED)

    def check_estimate(self, node: Node, value: Any) -> Any:
        """Refuse what cannot be an estimate. A measure of the user's has values of its own."""
        number = as_number(value)
        if number is not None:
            return number
        if isinstance(self.measure, str) or value is None or value != value:
            raise not_a_number(value, f"node {quote(node)}: h")
        return value

    def require(self, node: Node, role: str) -> Node:
        """Return ``node``, or refuse it if the problem cannot have it."""
        if self.listed and node in self:
            return node
        check_hashable(node, role)
        if self.listed:
            raise ProblemError(
                f"{role} {quote(node)} is not in the graph{suggest(node, self.nodes())}"
            )
        return node

    def _set_goal(self, goal: Goal) -> None:
        if self.listed and goal in self:
            self.goals = {goal: None}
            self.is_goal = self.goals.__contains__
        elif callable(goal):
            self.is_goal = goal
        else:
            may_be_state = not self.listed and isinstance(goal, Hashable)
            goals = goal if isinstance(goal, list) else [goal]
            if isinstance(goal, (Set, range)) and not (
                may_be_state and type(goal) is type(self.start)
            ):
                # A set's order changes from process to process, and ties follow the order.
                goals = sorted(goal, key=repr)
            self.goals = {self.require(node, "goal"): None for node in goals}
            self.is_goal = (self.goals | {goal: None} if may_be_state else self.goals).__contains__

    def _check_table(self, h: object) -> Heuristic:
        if isinstance(h, Mapping):
            return h
        if not isinstance(h, str):
            raise ProblemError(
                f"h must be a function of the node, a mapping or an attribute name, not {quote(h)}"
            )
        if h != "h" and not any(h in self._attributes(node) for node in self.nodes()):
            known = {key: None for node in self.nodes() for key in self._attributes(node)}
            raise ProblemError(f"no node has the attribute h={h!r}{suggest(h, known)}")
        return h
