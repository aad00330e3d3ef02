"""Sources of successors for the path searches: a live graph, callbacks, or any other view."""

from types import GeneratorType
from typing import Any

from andor.kernel import buffers
from andor.kernel.flags import AND, GOAL, TIP
from andor.kernel.reader import Reader
from andor.model.attributes import is_available, read_link
from andor.model.problems import Link, check_iterable
from andor.model.rules import RuleNode
from andor.model.views.callbacks import CallbackView
from andor.model.views.graph import GraphView, graph_changed
from andor.support.errors import NegativeCost, ProblemError
from andor.support.numbers import as_number
from andor.support.wording import link_name, quote


class Sink:
    """Takes the links out of the node that a space expands."""

    def link(self, child: Any, weight: Any, extra: Any) -> int:
        """Take a link, whose weight is unchecked. The space can read ``extra`` again later."""
        raise NotImplementedError


class Space:
    """Any view, read through the model. ``read`` leaves a node's facts in flags, cost and h.

    At a goal, h is the goal's own cost. A ``backward`` space follows links against their
    direction; there no node is a goal, and h is the node's own cost.
    """

    def __init__(self, view: Any, informed: bool, backward: bool) -> None:
        self.view = view
        self.informed = informed
        self.backward = backward
        self.flags = 0
        self.cost: Any = 0
        self.h: Any = 0

    def read(self, node: Any) -> int:
        attributes = self.view.attributes(node)
        self.cost = attributes["cost"]
        self.flags = GOAL if attributes["goal"] else TIP if attributes.get("unexpanded") else 0
        if attributes["kind"] == "and" and not attributes["goal"] and is_available(attributes):
            raise and_node_error(node)
        if self.cost < 0:
            raise negative_cost_error(node, self.cost)
        if self.needs_estimate():
            self.h = self.view.estimate(node, attributes)
        return 0

    def needs_estimate(self) -> bool:
        """Set h where the heuristic has no say, and tell whether it has."""
        if self.backward or self.flags & GOAL:
            self.flags = 0 if self.backward else GOAL
            self.h = self.cost
            return False
        self.h = 0
        return self.informed

    def expand(self, node: Any, sink: Sink) -> int:
        """Give a node's links to the sink, and return how many there were."""
        view = self.view
        links = view.predecessors(node) if self.backward else view.links(node, _OR_NODE)
        for child, link in links.items():
            sink.link(child, link["weight"], link)
        return len(links)

    def checked_weight(self, parent: Any, child: Any, weight: Any) -> Any:
        """Return a weight as a number, refusing any that a path search cannot take."""
        number = float(weight) if isinstance(weight, float) else as_number(weight)
        if number is not None and number >= 0:
            return number
        if self.backward:
            parent, child = child, parent
        weight = read_link(parent, child, {}, weight, under_and=False)["weight"]
        raise NegativeCost(
            f"{link_name(parent, child)} has the negative weight {weight}, "
            "which a path search cannot take; use solve"
        )

    def node_snapshot(self, node: Any) -> Any:
        """Return a copy of a node's attributes, or None if it has none worth keeping."""
        return self.view.attributes(node) if self.view.listed else None

    def keep(self, extra: Any) -> Any:
        """Return a link's ``extra`` in a form that later edits to the problem cannot reach."""
        return extra

    def link_snapshot(self, extra: Any) -> Any:
        """Return a copy of a link's attributes."""
        return dict(extra)

    def extra_of(self, link: dict[str, Any]) -> Any:
        """Undo :meth:`link_snapshot`."""
        return link


_NOTHING: dict[str, Any] = {}
_OR_NODE = {"kind": "or", "goal": False}


def and_node_error(node: Any) -> ProblemError:
    """Build the error for an AND node that a path search meets."""
    return ProblemError(
        f"node {quote(node)} is an AND node, so a solution is no path; use solve or ao_star"
    )


def negative_cost_error(node: Any, cost: Any) -> ProblemError:
    """Build the error for a negative node cost that a path search meets."""
    return NegativeCost(
        f"node {quote(node)} has the negative cost {cost}, "
        "which a path search cannot take; use solve"
    )


class QuickSpace(Space):
    """Applies a query's goal and h without a call into the model."""

    def __init__(self, view: Any, informed: bool, backward: bool) -> None:
        Space.__init__(self, view, informed, backward)
        self.is_goal = view.is_goal
        self.without = view.without or None
        goals = view.goals
        self.only_goal = next(iter(goals)) if goals is not None and len(goals) == 1 else None
        h = view.h
        self.h_function = h if callable(h) else None
        self.h_name: Any = h if type(h) is str else None
        self.h_name_applies = False
        self.h_table: Any = h if type(h) is dict else None

    def test_goal(self, node: Any) -> bool:
        if self.only_goal is not None and type(node) is type(self.only_goal):
            return buffers.same(node, self.only_goal)
        return bool(self.is_goal(node))

    def estimate(self, node: Any, attributes: dict[str, Any]) -> int:
        if self.h_function is not None and type(node) is not RuleNode:
            h = self.h_function(node)
        elif self.h_table is not None:
            h = self.h_table.get(node, 0)
        elif self.h_name is not None and self.h_name not in attributes:
            h = 0
        elif self.h_name_applies:
            h = attributes[self.h_name]
        else:
            h = self.view.estimate(node, attributes)
            self.h_name_applies = self.h_name is not None and not self.view.own_h_misleads
        h = float(h) if isinstance(h, float) else h
        number = buffers.plain(h)
        self.h = h if number == number else self.view.check_estimate(node, h)
        return 0


class GraphSpace(QuickSpace):
    """A networkx graph whose adjacency is made of plain dicts."""

    def __init__(self, view: Any, informed: bool, backward: bool) -> None:
        QuickSpace.__init__(self, view, informed, backward)
        graph = view.graph
        self.nodes = graph._node
        self.adjacency = graph._pred if backward and graph.is_directed() else graph._adj
        self.parallel = graph.is_multigraph()
        self.weight = view.weight
        self.weighs = callable(view.weight)
        self.reader = Reader()
        self.large = buffers.compiled() and len(self.nodes) > 1000
        self.reads_left = len(self.nodes) // 32  # before a look at all nodes is cheap beside them
        self.bare = False  # no node has any attribute

    def read(self, node: Any) -> int:
        self.reads_left -= 1
        if self.reads_left == 0:
            self.bare = not any(self.nodes.values())
        attributes = _NOTHING if self.bare else self.nodes.get(node)
        if type(attributes) is not dict or (self.without is not None and node in self.without):
            return Space.read(self, node)
        self.flags = 0
        self.cost = 0
        if attributes:
            reader = self.reader
            if not reader.read(attributes) or reader.flags & AND or buffers.plain(reader.cost) < 0:
                return Space.read(self, node)
            self.flags = reader.flags
            self.cost = reader.cost
        if self.is_goal is not None:
            self.flags = GOAL if self.test_goal(node) else self.flags & TIP
        if self.needs_estimate():
            self.estimate(node, attributes)
        return 0

    def expand(self, node: Any, sink: Sink) -> int:
        found = self.adjacency.get(node)
        if type(found) is not dict:
            if found is None:
                raise graph_changed(node)
            return Space.expand(self, node, sink)
        children: dict[Any, Any] = found
        name = self.weight
        if self.large:
            buffers.prefetch_entries(children, 0, 16, 0)
            buffers.prefetch_entries(children, 0, 16, 1)
        for child, data in children.items():
            if self.weighs:
                weight = name(child, node, data) if self.backward else name(node, child, data)
                if weight is not None:
                    sink.link(child, weight, next(iter(data.values())) if self.parallel else data)
            elif self.parallel:
                self._link_cheapest(node, child, data, sink)
            else:
                weight = data.get(name) if type(data) is dict else None
                if weight is None:
                    usual = not data and name == "weight"
                    weight = 1 if usual else self.view.weight_of(node, child, data)
                sink.link(child, weight, data)
        return len(children)

    def _link_cheapest(self, node: Any, child: Any, parallel: Any, sink: Sink) -> int:
        least = cheapest = None
        for data in parallel.values():
            weight = data.get(self.weight)
            if not buffers.plain(weight) >= 0:
                weight = self.checked_weight(node, child, self.view.weight_of(node, child, data))
            if least is None or weight < least:
                least, cheapest = weight, data
        return sink.link(child, least, cheapest)

    def node_snapshot(self, node: Any) -> Any:
        attributes = _NOTHING if self.bare else self.nodes.get(node)
        return dict(attributes) if attributes else None

    def keep(self, extra: Any) -> Any:
        return dict(extra)


class CallbackSpace(QuickSpace):
    """A :class:`Problem` that has neither kinds nor a ``weight`` or ``without`` to apply."""

    def __init__(self, view: Any, informed: bool, backward: bool) -> None:
        QuickSpace.__init__(self, view, informed, backward)
        problem = view.problem
        self.successors = problem.predecessors if backward else problem.successors
        self.has_costs = problem.cost is not None

    def read(self, node: Any) -> int:
        if self.has_costs:
            return Space.read(self, node)
        self.flags = GOAL if self.is_goal is not None and self.test_goal(node) else 0
        if self.needs_estimate():
            self.estimate(node, _OR_NODE)
        return 0

    def expand(self, node: Any, sink: Sink) -> int:
        successors = self.successors(node)
        if type(successors) is not list and type(successors) is not GeneratorType:
            check_iterable("predecessors" if self.backward else "successors", node, successors)
        count = 0
        for successor in successors:
            count += 1
            if type(successor) is tuple:
                items: tuple[Any, ...] = successor
                if len(items) == 2 or len(items) == 3:
                    sink.link(items[0], items[1], items[2] if len(items) == 3 else None)
                    continue
            if type(successor) is Link:
                sink.link(successor.child, successor.weight, successor.label)
            else:
                child, link = self.view.read_successor(node, successor, False)
                sink.link(child, link["weight"], link.get("label"))
        return count

    def link_snapshot(self, extra: Any) -> Any:
        return {} if extra is None else {"label": extra}

    def extra_of(self, link: dict[str, Any]) -> Any:
        return link.get("label")


def space_of(view: Any, informed: bool, backward: bool = False) -> Space:
    """Return the quickest space that can read a view."""
    if type(view) is GraphView:
        if type(view.graph._adj) is dict and type(view.graph._node) is dict:
            return GraphSpace(view, informed, backward)
    elif type(view) is CallbackView:
        if view.is_plain_state_space():
            return CallbackSpace(view, informed, backward)
    return Space(view, informed, backward)
