"""One reader for each form of problem, for the path searches and the index alike.

A quick reader takes only what is in its usual form. It hands anything else to the view, which
alone knows what that means or how to refuse it.
"""

from math import nan as NAN
from typing import Any, TypeAlias

from andor.kernel import buffers
from andor.kernel.flags import AND, GOAL, TIP
from andor.kernel.pacer import Pacer
from andor.model.attributes import Attributes, Links, Node
from andor.model.rules import RuleNode
from andor.model.views.view import View
from andor.support.numbers import Number, as_number, not_a_number
from andor.support.wording import link_name

# A link apart from its weight: nothing, its label, its attributes, or a multigraph's (key, those).
# Only an index takes an outcome, which may also be just its p.
Extra: TypeAlias = Any

NOTHING: Attributes = {}


def attributes_of(extra: Extra) -> Attributes:
    """Return a copy of a link's attributes, whose weight may be missing or stale."""
    if extra is None:
        return {}
    if type(extra) is tuple:
        return {**extra[1], "key": extra[0]}
    return {"label": extra} if type(extra) is str else dict(extra)


def detached(extra: Extra) -> Extra:
    """Return ``extra`` in a form that later edits to the problem cannot reach."""
    return extra if extra is None or type(extra) is str else attributes_of(extra)


def usual_chance(p: Any) -> float:
    """Return a probability above 0 that a double holds, and anything else as NaN."""
    number = buffers.plain(p)
    return number if 0 < number <= 1 else NAN


def is_one(total: float) -> bool:
    """Say whether probabilities surely have the right sum. The view judges the near misses."""
    return abs(total - 1) < 1e-12


class Sink:
    """Takes the links out of the node that a reader expands."""

    pacer: Pacer

    def link(self, child: Node, weight: Number, extra: Extra) -> None:
        raise NotImplementedError


class Reader:
    """Any view. :meth:`read` leaves a node's facts in ``flags``, ``cost`` and ``attributes``.

    A ``backward`` reader follows links against their direction.
    """

    def __init__(self, view: View, backward: bool = False) -> None:
        self.view = view
        self.backward = backward
        self.repeats = False  # it may give a child twice
        self.flags = 0
        self.cost: Number = 0
        self.attributes = NOTHING  # these may be the user's own
        self.is_goal = view.is_goal
        goals, h = view.goals, view.h
        self.only_goal = next(iter(goals)) if goals is not None and len(goals) == 1 else None
        self.h_function = h if callable(h) else None
        self.h_table = h if type(h) is dict else None
        self.h_name = h if type(h) is str else None
        self.h_name_applies = False

    def read(self, node: Node) -> None:
        attributes = self.attributes = self.view.attributes(node)
        self.cost = self.view.measure.own_cost(attributes)
        self.flags = AND if attributes["kind"] == "and" else 0
        self.flags |= GOAL if attributes["goal"] else 0
        self.flags |= TIP if attributes.get("unexpanded") else 0

    def expand(self, node: Node, flags: int, attributes: Attributes, sink: Sink) -> int:
        """Give a node's links to the sink, and return how many there were."""
        return self.give(self.checked_links(node, flags, attributes), sink)

    def give(self, links: Links, sink: Sink) -> int:
        for child, link in links.items():
            sink.link(child, link["weight"], link)
        return len(links)

    def checked_links(self, node: Node, flags: int, attributes: Attributes) -> Links:
        if self.backward:
            return self.view.predecessors(node)
        facts = {"kind": "and" if flags & AND else "or", "goal": flags & GOAL != 0}
        return self.view.all_links(node, attributes | facts)

    def checked_weight(self, node: Node, child: Node, weight: Any) -> Any:
        number = buffers.plain(weight)
        if number == number:
            return weight
        checked = as_number(weight)
        if checked is None:
            ends = (child, node) if self.backward else (node, child)
            raise not_a_number(weight, f"{link_name(*ends)}: weight")
        return checked

    def goal_flag(self, node: Node) -> int:
        if self.only_goal is not None and type(node) is type(self.only_goal):
            return GOAL if buffers.same(node, self.only_goal) else 0
        return GOAL if self.is_goal is not None and self.is_goal(node) else 0

    def estimate(self, node: Node, attributes: Attributes, missing: Any) -> Any:
        """Return h at a node that is no goal."""
        if self.h_function is not None and type(node) is not RuleNode:
            h = self.h_function(node)
        elif self.h_table is not None:
            h = self.h_table.get(node, NOTHING)
        elif self.h_name is not None and (self.h_name_applies or self.h_name not in attributes):
            h = attributes.get(self.h_name, NOTHING)
        else:
            self.h_name_applies = self.h_name is not None and not self.view.own_h_misleads
            return self.view.estimate(node, attributes, missing)
        number = buffers.plain(h)
        if number == number:
            return h
        return missing if h is NOTHING else self.view.check_estimate(node, h)

    def is_plainly_positive(self, most: int) -> bool:
        """Say whether a glance shows at most so many nodes, no negative number and no open tip."""
        return False

    def snapshot(self, node: Node) -> Attributes | None:
        """Return a copy of a node's attributes, or None if it has none worth keeping."""
        return self.view.attributes(node)
