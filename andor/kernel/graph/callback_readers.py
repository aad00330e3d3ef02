"""The quick readers of problems that are given by callbacks."""

from collections.abc import Iterable
from types import GeneratorType
from typing import Any

from andor.kernel import buffers
from andor.kernel.flags import AND, GOAL
from andor.kernel.graph.reader import NOTHING, Extra, Reader, Sink, is_one, usual_chance
from andor.model.attributes import Attributes, Node, read_kind, read_node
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
        self.kind_of, self.cost_of = problem.kind, problem.cost
        self.asks_view, self.may_loop = bool(view.without), view.measure.may_loop
        self.weight: Any = 0  # of the successor that was unpacked last
        self.extra: Extra = None
        self.labelled: dict[str, Attributes] = {}  # parts that are alike share their attributes

    def read(self, node: Node) -> None:
        if self.asks_view:
            Reader.read(self, node)
            return
        if self.cost_of is not None:
            self.cost = self.cost_of(node)
            if not buffers.plain(self.cost) <= INF:
                self.cost = read_node(node, {"cost": self.cost})["cost"]
        self.flags = 0
        if self.kind_of is not None:
            kind = self.kind_of(node)
            if type(kind) is not str or (kind != "or" and kind != "and"):
                kind = read_kind(node, kind)
            self.flags = AND if kind == "and" else 0
        self.flags |= self.goal_flag(node)

    def expand(self, node: Node, flags: int, attributes: Attributes, sink: Sink) -> int:
        return self.follow(node, flags & AND != 0, self.ask(node), sink)

    def ask(self, node: Node) -> Iterable[Any]:
        """Return a node's successors as the problem gives them."""
        successors = self.successors(node)
        if type(successors) is list or type(successors) is GeneratorType:
            return successors
        return check_iterable("predecessors" if self.backward else "successors", node, successors)

    def follow(self, node: Node, is_and: bool, successors: Iterable[Any], sink: Sink) -> int:
        """Give the sink the links that a node's successors stand for, and count them."""
        if is_and:
            return self.follow_parts(node, successors, sink)
        count, chances = 0, NOTHING
        for successor in successors:
            count += 1
            child, weight = self.unpack(successor), self.weight
            if child is not None:
                if type(weight) is not int:
                    weight = self.checked_weight(node, child, weight)
                sink.link(child, weight, self.extra)
                continue
            child, link = self.callback_view.read_successor(node, successor, self.backward)
            if "p" in link and not self.backward:
                chances = chances or {}
                chances[child] = link
            sink.link(child, link["weight"], link)
        if chances:
            self.view.measure.check_links(node, chances, False)
        return count

    def follow_parts(self, node: Node, successors: Iterable[Any], sink: Sink) -> int:
        """The links of an AND node make sense only together, so all are read first."""
        view, given = self.callback_view, []
        for successor in successors:
            sink.pacer.tick()
            given.append(successor)
        if not self.are_usual_parts(given):
            links = view.merged(node, [view.read_successor(node, s, True) for s in given], True)
            return self.give(view.measure.check_links(node, links, True), sink)
        for successor in given:
            if self.may_loop:
                sink.link(successor.child, successor.weight, successor.p)
                continue
            child, extra = self.unpack(successor), self.extra
            if type(extra) is str:  # an index wants the attributes of a part
                extra = self.labelled.setdefault(extra, {"label": extra})
            sink.link(child, self.weight, extra)
        return len(given)

    def are_usual_parts(self, successors: list[Any]) -> bool:
        children, total = [], 0.0
        for each in successors:
            if not self.may_loop:
                children.append(self.usual_child(each))
            elif type(each) is Link and each.label is None and each.count == 1:
                children.append(each.child)
                total += usual_chance(each.p) if buffers.plain(each.weight) <= INF else INF
        try:
            distinct = set(children)
        except TypeError:
            return False
        distinct.discard(None)
        return len(distinct) == len(successors) and (is_one(total) or not self.may_loop)

    def unpack(self, successor: Any) -> Node:
        """Return the child of a successor that has no count or p, and keep its weight and label."""
        size = len(successor) if type(successor) is tuple else 0
        if size == 2:
            child, self.weight = successor
            label = None
        elif size == 3:
            child, self.weight, label = successor
        elif type(successor) is Link and successor.p is None and successor.count == 1:
            child, self.weight, label = successor.child, successor.weight, successor.label
        else:
            return None
        self.extra = label if label is None or type(label) is str else {"label": label}
        return child

    def usual_child(self, successor: Any) -> Node:
        """As :meth:`unpack`, if the weight is also plain and finite."""
        child = self.unpack(successor)
        return child if buffers.plain(self.weight) < INF else None

    def snapshot(self, node: Node) -> Attributes | None:
        return None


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

    def read(self, node: Node) -> None:
        if type(node) is not RuleNode:
            self.flags = GOAL if self.is_solved is not None and self.is_solved(node) else 0
            self.cost, self.attributes = 0, NOTHING
        elif node is not self.name or not self.read_usual(node, self.rule):
            Reader.read(self, node)

    def read_usual(self, node: RuleNode, rule: Any) -> bool:
        """Read the rule that a sink was given last, or else hand it to the view and say False."""
        parts, cost, makes = rule.parts, rule.cost, rule.makes
        outcomes = _usual_outcomes(parts) if self.may_loop and type(parts) is dict else None
        is_list = (type(parts) is list or type(parts) is tuple) and not (self.may_loop and parts)
        is_single = type(makes) is int and makes == 1 and (self.is_guarded or not rule.may_couple())
        if not ((is_list or outcomes) and is_single and buffers.plain(cost) <= INF):
            self.reduction_view.remember(node, rule)
            return False
        if outcomes:
            self.outcomes[node] = outcomes
        self.flags, self.cost = AND if parts else AND | GOAL, cost
        self.attributes = {"parts": tuple(parts)}
        if rule.label is not None:
            self.attributes["label"] = rule.label
        return True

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
