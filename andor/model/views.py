"""Any form of problem, as one call asks it, read one node at a time."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from copy import copy
from functools import cached_property
from typing import Any, Self, TypeAlias

import networkx as nx

from andor.model.attributes import (
    Attributes,
    Links,
    Node,
    check_outcomes,
    check_parts,
    merge_parallel,
    read_kind,
    read_link,
    read_node,
)
from andor.model.errors import ProblemError, check_hashable, link_name, nearest, quote, suggest
from andor.model.graphs import Graph
from andor.model.limits import UNLIMITED, Budget
from andor.model.measures import MeasureLike, check_measure
from andor.model.numbers import INF, as_number, not_a_number
from andor.model.problems import Heuristic, Problem, Reduction, check_iterable, unpack_successor
from andor.model.query import Goal, Query
from andor.model.rules import Rule, RuleNode, rule_entry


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
        if query.goal is not None:
            self._set_goal(query.goal)
        if query.without != () and query.without is not None:
            if isinstance(query.without, str) or not isinstance(query.without, Iterable):
                raise ProblemError(f"without must be a list of nodes, not {quote(query.without)}")
            self.without = frozenset([self.require(n, "without") for n in query.without])
            query.without = self.without  # an iterator could not be read again
        if query.h is not None or (h is not None and not self._own_h_misleads):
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

    def _is_own_goal(self, node: Node) -> bool:
        return bool(self._attributes(node)["goal"])

    def _has_own_goals(self) -> bool:
        return True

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
        if attributes["kind"] == "and":
            if self.measure == "expected":
                return check_outcomes(node, links)
            if not self.measure_stated:
                for child, link in links.items():
                    if "p" in link:
                        raise ProblemError(
                            f"{link_name(node, child)} has a probability p, but no measure is "
                            "stated; pass measure='expected', or another measure to ignore p"
                        )
        return links

    def estimate(self, node: Node, attributes: Attributes, missing: Any = 0) -> Any:
        """Return h at a node that is no goal. A function is not asked about rule nodes."""
        h = self.h
        if isinstance(h, str):
            if h not in attributes or self._own_h_misleads:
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
    def _own_h_misleads(self) -> bool:
        """Whether the problem's h estimates the way to other goals than the query's."""
        if self.query.goal is None or self.query.h is not None:
            return False
        if self.goals is not None and all(map(self._is_own_goal, self.goals)):
            return False
        return self._has_own_goals()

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
        elif callable(goal):
            self.is_goal = goal
            return
        else:
            # A set's order changes from process to process, and ties follow the order.
            if isinstance(goal, set) or (self.listed and type(goal) is frozenset):
                goal = sorted(goal, key=repr)
            goals = goal if isinstance(goal, list) else [goal]
            self.goals = {self.require(node, "goal"): None for node in goals}
        self.is_goal = self.goals.__contains__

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


class GraphView(View):
    """A networkx graph, read as it is."""

    listed = True
    _weight_name_checked = False

    def __init__(self, graph: Any, query: Query, budget: Budget) -> None:
        self.graph = graph
        self.weight = query.weight
        super().__init__(query, budget, graph.graph.get("start"), graph.graph.get("measure"), None)

    def __contains__(self, node: Node) -> bool:
        try:
            return node in self.graph._node
        except TypeError:
            return False

    def nodes(self) -> Iterable[Node]:
        return self.graph._node  # type: ignore[no-any-return]

    def _has_own_goals(self) -> bool:
        return any(attributes.get("goal") for attributes in self.graph._node.values())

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
    return ProblemError(f"node {quote(node)} is gone: the graph changed during or after the search")


class CallbackView(View):
    """A :class:`Problem`."""

    def __init__(self, problem: Problem, query: Query, budget: Budget) -> None:
        self.problem = problem
        super().__init__(query, budget, problem.start, problem.measure, problem.h)
        if query.goal is None and problem.is_goal is not None:
            self._set_goal(problem.is_goal)

    def is_plain_state_space(self) -> bool:
        """Say whether the links are just what ``successors`` yields, all out of OR nodes."""
        return self.problem.kind is None and not self.without and self.query.weight == "weight"

    def _is_own_goal(self, node: Node) -> bool:
        return bool(CallbackView(self.problem, Query(), self.budget).attributes(node)["goal"])

    def _has_own_goals(self) -> bool:
        return self.problem.is_goal is not None

    def _attributes(self, node: Node) -> Attributes:
        kind, cost = self.problem.kind, self.problem.cost
        attributes = {"kind": "or", "goal": False, "cost": 0}
        if cost is not None:
            attributes = read_node(node, {"cost": cost(node)})
        if kind is not None:
            attributes["kind"] = read_kind(node, kind(node))
        return attributes

    def _links(self, node: Node, attributes: Attributes) -> Links:
        is_and = attributes["kind"] == "and"
        successors = check_iterable("successors", node, self.problem.successors(node))
        return merge_parallel(node, self._read(node, successors, is_and), is_and)

    def predecessors(self, node: Node) -> Links:
        if self.problem.predecessors is None:
            return super().predecessors(node)
        parents = check_iterable("predecessors", node, self.problem.predecessors(node))
        return merge_parallel(node, self._read(node, parents, False), False)

    def _read(
        self, node: Node, successors: Iterable[Any], is_and: bool
    ) -> Iterator[tuple[Node, Attributes]]:
        for successor in successors:
            self.budget.check()
            yield self.read_successor(node, successor, is_and)

    def read_successor(self, node: Node, successor: Any, is_and: bool) -> tuple[Node, Attributes]:
        """Check one of the things that a callback yields, and return the child and its link."""
        link = unpack_successor(node, successor)
        check_hashable(link.child, "a successor")
        given: Attributes = {} if link.label is None else {"label": link.label}
        if is_and and link.count != 1:
            given["count"] = link.count
        if is_and and link.p is not None:
            given["p"] = link.p
        weight, weigh = link.weight, self.query.weight
        if callable(weigh):
            weight = weigh(node, link.child, given | {"weight": weight})
            weight = INF if weight is None else weight
        elif weigh is None:
            weight = 1
        elif weigh != "weight":
            raise ProblemError(f"the links of a Problem have no attribute weight={weigh!r}")
        return link.child, read_link(node, link.child, given, weight, is_and)


class ReductionView(View):
    """A :class:`Reduction`, with an AND node for each rule."""

    def __init__(self, reduction: Reduction, query: Query, budget: Budget) -> None:
        if query.weight != "weight":
            raise ProblemError("a Reduction takes no weight option; give its rules their costs")
        self.reduction = reduction
        self._rules: dict[RuleNode, tuple[Attributes, Links]] = {}
        super().__init__(query, budget, reduction.start, reduction.measure, reduction.h)

    def rules(self, problem: Node) -> Iterator[Rule]:
        """Yield the rules of a problem."""
        for rule in check_iterable("rules", problem, self.reduction.rules(problem)):
            if not isinstance(rule, Rule):
                raise ProblemError(f"rules({quote(problem)}) must yield Rule, not {quote(rule)}")
            self.budget.check()
            yield rule

    def _entry(self, rule: RuleNode) -> tuple[Attributes, Links]:
        if rule not in self._rules:
            self._links(rule.problem, {})
        if rule not in self._rules:
            raise ProblemError(f"{quote(rule.problem)} has no rule number {rule.index}")
        return self._rules[rule]

    def _attributes(self, node: Node) -> Attributes:
        if isinstance(node, RuleNode):
            return dict(self._entry(node)[0])
        return {"kind": "or", "goal": False, "cost": 0}

    def _links(self, node: Node, attributes: Attributes) -> Links:
        if isinstance(node, RuleNode):
            return {part: dict(link) for part, link in self._entry(node)[1].items()}
        links = {}
        for index, rule in enumerate(self.rules(node)):
            rule_node = RuleNode(node, index)
            self._rules[rule_node] = rule_entry(node, rule)
            links[rule_node] = {"weight": 0}
        return links


class Snapshot:
    """A problem in a form of its own, such as a prepared one."""

    def view(self, query: Query, budget: Budget) -> View:
        """Apply a query."""
        raise NotImplementedError


AnyProblem: TypeAlias = Graph | Problem | Reduction | Snapshot


def view_of(
    problem: AnyProblem,
    query: Query | None = None,
    budget: Budget | None = None,
    needs_start: bool = True,
) -> View:
    """Apply a query to any form of problem."""
    query = query or Query()
    budget = budget or Budget()
    view: View
    if isinstance(problem, nx.Graph):
        view = GraphView(problem, query, budget)
    elif isinstance(problem, Snapshot):
        view = problem.view(query, budget)
    elif isinstance(problem, Problem):
        view = CallbackView(problem, query, budget)
    elif isinstance(problem, Reduction):
        view = ReductionView(problem, query, budget)
    else:
        raise ProblemError(
            "a problem is a networkx graph, a Problem, a Reduction or what prepare returns, "
            f"not {quote(problem)}"
        )
    if needs_start and view.start is None:
        raise ProblemError("the problem has no start; pass start=..., or set graph.graph['start']")
    return view
