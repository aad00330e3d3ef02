"""The quick readers of problems that are given by callbacks."""

from types import GeneratorType
from typing import Any

from andor.kernel import buffers
from andor.kernel.flags import AND, GOAL
from andor.kernel.graph.reader import NOTHING, Reader, Sink, is_one, usual_chance
from andor.model.attributes import Attributes, Node
from andor.model.problems import Link, check_iterable
from andor.model.rules import RuleNode
from andor.model.views.callbacks import CallbackView, ReductionView, refuse_rule_nodes
from andor.support.numbers import INF


class CallbackReader(Reader):
    """A :class:`Problem`, with the weights that it gives."""

    def __init__(self, view: CallbackView, backward: bool = False) -> None:
        Reader.__init__(self, view, backward)
        self.callback_view = view
        self.repeats = True
        problem = view.problem
        self.successors: Any = problem.predecessors if backward else problem.successors
        self.bare = problem.kind is None and problem.cost is None and not view.without
        self.may_loop = view.measure.may_loop

    def read(self, node: Node) -> int:
        if not self.bare:
            return Reader.read(self, node)
        self.flags = self.goal_flag(node)
        return 0

    def expand(self, node: Node, flags: int, attributes: Attributes, sink: Sink) -> int:
        if flags & AND:
            if self.may_loop and not self.backward:
                return self.follow_outcomes(node, sink)
            return Reader.expand(self, node, flags, attributes, sink)
        successors = self.successors(node)
        if type(successors) is not list and type(successors) is not GeneratorType:
            check_iterable("predecessors" if self.backward else "successors", node, successors)
        count, chances = 0, NOTHING
        for successor in successors:
            count += 1
            size = len(successor) if type(successor) is tuple else 0
            if size == 2:
                child, weight = successor
                label = None
            elif size == 3:
                child, weight, label = successor
            elif type(successor) is Link and successor.p is None and successor.count == 1:
                child, weight, label = successor.child, successor.weight, successor.label
            else:
                child, link = self.callback_view.read_successor(node, successor, self.backward)
                if "p" in link and not self.backward:
                    chances = chances or {}
                    chances[child] = link
                sink.link(child, link["weight"], link)
                continue
            extra = label if label is None or type(label) is str else {"label": label}
            if type(weight) is not int:
                weight = self.checked_weight(node, child, weight)
            sink.link(child, weight, extra)
        if chances:
            self.view.measure.check_links(node, chances, False)
        return count

    def follow_outcomes(self, node: Node, sink: Sink) -> int:
        """Give the sink the links of a chance."""
        view = self.callback_view
        outcomes = []
        for outcome in check_iterable("successors", node, self.successors(node)):
            view.budget.check()
            outcomes.append(outcome)
        if not _are_usual_outcomes(outcomes):
            links = view.merged(node, [view.read_successor(node, o, True) for o in outcomes], True)
            return self.give(view.measure.check_links(node, links, True), sink)
        for outcome in outcomes:
            sink.link(outcome.child, outcome.weight, outcome.p)
        return len(outcomes)

    def snapshot(self, node: Node) -> Attributes | None:
        return None


def _are_usual_outcomes(outcomes: list[Any]) -> bool:
    total = 0.0
    for outcome in outcomes:
        if type(outcome) is not Link or outcome.label is not None or outcome.count != 1:
            return False
        total += usual_chance(outcome.p) if buffers.plain(outcome.weight) <= INF else INF
    try:
        return is_one(total) and len({outcome.child for outcome in outcomes}) == len(outcomes)
    except TypeError:
        return False


class ReductionReader(Reader):
    """A :class:`Reduction` with its own goals, all of whose nodes are available."""

    def __init__(self, view: ReductionView) -> None:
        Reader.__init__(self, view)
        self.reduction_view = view
        self.repeats = True
        self.may_loop, self.is_solved = view.measure.may_loop, view.is_solved
        self.is_guarded = view.guarded is not None  # so the view refuses what is for plan
        self.name: RuleNode | None = None  # of the rule that a sink was given last
        self.rule: Any = None
        self.outcomes: dict[RuleNode, list[Any]] = {}  # of the chances that are read but not open

    def read(self, node: Node) -> int:
        if type(node) is not RuleNode:
            self.flags = GOAL if self.is_solved is not None and self.is_solved(node) else 0
            self.cost, self.attributes = 0, NOTHING
            return 0
        if node is not self.name:
            return Reader.read(self, node)
        rule = self.rule
        parts, cost, makes = rule.parts, rule.cost, rule.makes
        outcomes = _usual_outcomes(parts) if self.may_loop and type(parts) is dict else None
        is_list = (type(parts) is list or type(parts) is tuple) and not (self.may_loop and parts)
        is_single = type(makes) is int and makes == 1 and (self.is_guarded or not rule.may_couple())
        if not ((is_list or outcomes) and is_single and buffers.plain(cost) <= INF):
            self.reduction_view.remember(node, rule)
            return Reader.read(self, node)
        if outcomes:
            self.outcomes[node] = outcomes
        self.flags, self.cost = AND if parts else AND | GOAL, cost
        self.attributes = {"parts": tuple(parts)}
        if rule.label is not None:
            self.attributes["label"] = rule.label
        return 0

    def expand(self, node: Node, flags: int, attributes: Attributes, sink: Sink) -> int:
        count = 0
        if type(node) is not RuleNode:
            for rule in self.reduction_view.rules(node):
                self.name, self.rule = RuleNode(node, count), rule
                count += 1
                sink.link(self.name, 0, None)
        elif "kind" in attributes:  # the view has read it
            return Reader.expand(self, node, flags, attributes, sink)
        elif self.may_loop and attributes["parts"]:
            for part, weight, p in self.outcomes[node]:
                count += 1
                sink.link(part, weight, p)
            del self.outcomes[node]
        else:
            for part in attributes["parts"]:
                if type(part) is RuleNode:
                    refuse_rule_nodes(node.problem, [part])
                count += 1
                sink.link(part, 0, None)
        return count

    def snapshot(self, node: Node) -> Attributes | None:
        return self.view.unlimited().attributes(node)  # which may ask for the rules again


def _usual_outcomes(parts: dict[Node, Any]) -> list[Any] | None:
    """Return the part, weight and p of each outcome of a rule, unless something is unusual."""
    outcomes, total = [], 0.0
    for part, given in parts.items():
        if type(given) is not dict or type(part) is RuleNode or part is None:
            return None
        data: Attributes = given
        p, weight = data.get("p"), data.get("weight", 0)
        if len(data) != 1 + ("weight" in data) or not buffers.plain(weight) <= INF:
            return None
        total += usual_chance(p)
        outcomes.append((part, weight, p))
    return outcomes if is_one(total) else None
