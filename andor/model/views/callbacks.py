"""Callbacks as a problem."""

from collections.abc import Callable, Iterable, Iterator, Set
from typing import Any

import attrs

from andor.model.attributes import Attributes, Links, Node, read_kind, read_link, read_node
from andor.model.coupling import refuse_coupling
from andor.model.problems import Problem, Reduction, check_iterable, unpack_successor
from andor.model.query import Query
from andor.model.rules import Rule, RuleNode, count_under_or, rule_entry
from andor.model.views.view import View
from andor.support.errors import ProblemError, check_hashable
from andor.support.limits import Budget, Stop
from andor.support.numbers import INF
from andor.support.wording import quote

_FINITE = (tuple, list, dict)  # far quicker to tell than an Iterator


class CallbackView(View):
    """A :class:`Problem`."""

    def __init__(self, problem: Problem, query: Query, budget: Budget) -> None:
        self.problem = problem
        super().__init__(query, budget)
        self._apply_query(problem.start, problem.measure, problem.h)
        if query.goal is None and problem.is_goal is not None:
            self._set_goal(problem.is_goal)
        elif problem.fixed_goal and (self.goals is None or self._own_goals() != self.goals.keys()):
            raise ProblemError(
                "this problem has only the moves that can lead to its own goal; "
                "build it anew for another goal"
            )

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

    def _links(self, node: Node, attributes: Attributes) -> Iterator[tuple[Node, Attributes]]:
        for successor in check_iterable("successors", node, self.problem.successors(node)):
            self.budget.check()
            yield self.read_successor(node, successor, attributes["kind"] == "and")

    def predecessors(self, node: Node) -> Links:
        if self.problem.predecessors is None:
            return super().predecessors(node)
        parents = check_iterable("predecessors", node, self.problem.predecessors(node))
        links = (self.read_successor(node, each, True) for each in self.budget.paced(parents))
        return self.merged(node, links, False)

    def read_successor(self, node: Node, successor: Any, is_and: bool) -> tuple[Node, Attributes]:
        """Check one of the things that a callback yields, and return the child and its link."""
        link = unpack_successor(node, successor)
        check_hashable(link.child, "a successor")
        given: Attributes = {} if link.label is None else {"label": link.label}
        if link.count != 1:
            if not is_and:
                raise count_under_or(node, link.child)
            given["count"] = link.count
        if link.p is not None:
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

    is_solved: Callable[[Node], object] | None = None  # the reduction's own is_goal

    def __init__(self, reduction: Reduction, query: Query, budget: Budget) -> None:
        if query.weight != "weight":
            raise ProblemError("a Reduction takes no weight option; give its rules their costs")
        self.reduction = reduction
        self._rules: dict[RuleNode, tuple[Attributes, Links]] = {}
        super().__init__(query, budget)
        self._apply_query(reduction.start, reduction.measure, reduction.h)
        if query.goal is None and reduction.is_goal is not None:
            # Unlike the query's goals, these leave the rules without parts as goals too.
            self._set_goal(reduction.is_goal)
            self.is_solved, self.is_goal, self.goals = self.is_goal, None, None

    def rules(self, problem: Node) -> Iterator[Rule]:
        """Yield the rules of a problem."""
        rules = check_iterable("rules", problem, self.reduction.rules(problem))
        for index, rule in enumerate(rules):
            if not isinstance(rule, Rule):
                raise ProblemError(f"rules({quote(problem)}) must yield Rule, not {quote(rule)}")
            self.budget.check()
            if type(rule.parts) not in _FINITE and isinstance(rule.parts, Iterator):
                rule = attrs.evolve(rule, parts=list(self._within_limits(rule.parts)))
            if self.guarded is not None and rule.may_couple():
                if (name := RuleNode(problem, index)) not in self.without:
                    refuse_coupling(name, rule_entry(problem, attrs.evolve(rule, parts=()))[0])
            yield rule

    def _within_limits(self, parts: Iterator[Node]) -> Iterator[Node]:
        distinct = set()
        for part in parts:
            self.budget.check()
            check_hashable(part, "a child")
            distinct.add(part)
            if len(distinct) > self.budget.max_nodes:
                raise Stop("max_nodes")
            yield part

    def remember(self, name: RuleNode, rule: Rule) -> None:
        """Check one of the rules that :meth:`rules` gave, and keep it as the node ``name``."""
        _, links = self._rules[name] = rule_entry(name.problem, rule)
        refuse_rule_nodes(name.problem, links)

    def _entry(self, rule: RuleNode) -> tuple[Attributes, Links]:
        if rule not in self._rules:
            self.merged(rule.problem, self._links(rule.problem, {}), False)
        if rule not in self._rules:
            raise ProblemError(f"{quote(rule.problem)} has no rule number {rule.index}")
        return self._rules[rule]

    def _attributes(self, node: Node) -> Attributes:
        if isinstance(node, RuleNode):
            return dict(self._entry(node)[0])
        return {"kind": "or", "goal": bool(self.is_solved and self.is_solved(node)), "cost": 0}

    def _links(self, node: Node, attributes: Attributes) -> Iterator[tuple[Node, Attributes]]:
        if isinstance(node, RuleNode):
            yield from ((part, dict(link)) for part, link in self._entry(node)[1].items())
            return
        for index, rule in enumerate(self.rules(node)):
            self.remember(name := RuleNode(node, index), rule)
            yield name, {"weight": 0}


def refuse_rule_nodes(problem: Node, parts: Iterable[Node]) -> None:
    """Refuse a part that could not be told from the AND nodes that a reduction is given."""
    for part in parts:
        if type(part) is RuleNode:
            raise ProblemError(
                f"a rule for {quote(problem)} has the part {quote(part)}, but the parts of a "
                "Reduction are problems; the library makes the rule nodes"
            )
