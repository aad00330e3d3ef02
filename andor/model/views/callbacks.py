"""Callbacks as a problem."""

from collections.abc import Iterable, Iterator, Set
from typing import Any

from andor.model.attributes import (
    Attributes,
    Links,
    Node,
    merge_parallel,
    read_kind,
    read_link,
    read_node,
)
from andor.model.problems import Problem, Reduction, check_iterable, unpack_successor
from andor.model.query import Query
from andor.model.rules import Rule, RuleNode, rule_entry
from andor.model.views.view import View
from andor.support.errors import ProblemError, check_hashable
from andor.support.limits import Budget
from andor.support.numbers import INF
from andor.support.wording import quote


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

    def _own_goals(self) -> Set[Node] | None:
        own = CallbackView(self.problem, Query(self.start), self.budget)
        if own.goals is not None or own.is_goal is None:
            return (own.goals or {}).keys()
        # A predicate cannot be listed. If it accepts all the query's goals, h was made for them.
        return self.goals.keys() if self.goals and all(map(own.is_goal, self.goals)) else None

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
            refuse_rule_nodes(node, self._rules[rule_node][1])
            links[rule_node] = {"weight": 0}
        return links


def refuse_rule_nodes(problem: Node, parts: Iterable[Node]) -> None:
    """Refuse a part that could not be told from the AND nodes that a reduction is given."""
    for part in parts:
        if type(part) is RuleNode:
            raise ProblemError(
                f"a rule for {quote(problem)} has the part {quote(part)}, but the parts of a "
                "Reduction are problems; the library makes the rule nodes"
            )
