"""The true values of a problem: g*, h*, f*, k, C* and the optimal goals."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any, Unpack

from andor.model.attributes import Node
from andor.model.graphs import AndOrGraph, graph_of
from andor.model.measures import MeasureLike
from andor.model.query import Goal
from andor.model.views.forms import AnyProblem
from andor.support.errors import LimitError, ProblemError
from andor.support.limits import Budget, Stop
from andor.support.numbers import INF, add, number_text
from andor.support.wording import quote, suggest
from andor.verify.attempts import Attempt
from andor.verify.brute_force import BruteForce
from andor.verify.costs import Costs
from andor.verify.distances import distances
from andor.verify.options import Options, Reading, open_view
from andor.verify.reports import doubt_text
from andor.verify.space import Space, whole_space
from andor.verify.tolerance import differ
from andor.verify.walks import reached


def exact(
    problem: AnyProblem,
    start: Node = None,
    goal: Goal = None,
    *,
    measure: MeasureLike | None = None,
    **reading: Unpack[Reading],
) -> "Exact":
    """Work out the true values of a finite problem, or raise LimitError if a limit prevents it.

    >>> import andor
    >>> roads = andor.StateSpaceGraph(start="s")
    >>> roads.add_move("s", "a", 1)
    >>> roads.add_move("a", "t", 2)
    >>> true = andor.verify.exact(roads, goal="t")
    >>> true.cost, true.g["a"], true.h["a"], true.optimal_goals
    (3, 1, 2, {'t'})
    """
    options: Options = {"start": start, "goal": goal, "measure": measure, **reading}
    return Exact(whole_space(open_view(problem, options)), options.get("time_limit"))


class Exact:
    """The true values, by node; ``inf`` where there is no path or solution.

    ``h`` follows the measure. ``g`` and ``k`` add up weights and own costs along a path, whatever
    the kinds of its nodes; they leave out the last node's cost and never pass through a goal.
    All but ``h`` are worked out when first read, each within the time limit.
    """

    def __init__(self, space: Space, time_limit: float | None) -> None:
        self._space, self._time_limit = space, time_limit
        self._source: tuple[int, list[Any]] = (-1, [])  # the latest, with its distances
        with self._limited(space.budget):
            if space.doubt:
                raise Stop(space.doubt)
            self._costs = Costs(space)
            if self._costs.doubt:
                raise Stop(self._costs.doubt)
        self.h: dict[Node, Any] = dict(zip(space.nodes, self._costs.values, strict=True))

    @contextmanager
    def _limited(self, budget: Budget | None = None) -> Iterator[None]:
        self._space.budget = budget or Budget(self._time_limit)
        with Attempt() as attempt:
            yield
        if reason := attempt.doubt:
            message = f"the true values cannot be worked out, since {doubt_text(reason)}"
            raise ProblemError(message) if reason == "endless" else LimitError(message, reason)

    def _number(self, node: Node) -> int:
        if node is None:
            raise ProblemError("the problem has no start; pass start=...")
        if node not in self.h:
            raise ProblemError(f"node {quote(node)} is not in the problem{suggest(node, self.h)}")
        return self._space.number[node]

    def _from(self, node: Node) -> list[Any]:
        if self._source[0] != (source := self._number(node)):
            with self._limited():
                self._source = (source, distances(self._space, source))
        return self._source[1]

    @property
    def cost(self) -> Any:
        """C*, the cost of a cheapest solution for the start."""
        return self._costs.values[self._number(self._space.view.start)]

    @cached_property
    def g(self) -> dict[Node, Any]:
        """g*, the cost of a cheapest path from the start."""
        return dict(zip(self.h, self._from(self._space.view.start), strict=True))

    @cached_property
    def f(self) -> dict[Node, Any]:
        """f* = g* + h*. In a state space it is the cost of a cheapest solution through the node."""
        if not self._space.costing.numeric:
            raise ProblemError("f* = g* + h* has no meaning under a measure of your own")
        return {node: add(g, self.h[node]) for node, g in self.g.items()}

    def k(self, a: Node, b: Node) -> Any:
        """Return the cost of a cheapest path from ``a`` to ``b``."""
        return self._from(a)[self._number(b)]

    def solution(self, node: Node = None) -> AndOrGraph | None:
        """Return a cheapest solution graph for a node, by default the start, if it has one."""
        node = self._space.view.start if node is None else node
        if self._costs.values[number := self._number(node)] is INF:
            return None
        with self._limited():
            listing = self._costs.solution(number)
        return graph_of(listing, start=node, measure=self._space.costing.public)

    @cached_property
    def optimal_goals(self) -> set[Node]:
        """The goals reached at cost C*: those that only cheapest options lead to."""
        space, values = self._space, self._costs.values
        start = self._number(space.view.start)

        def cheapest_children(node: int) -> Iterator[int]:
            for links in space.options(node):
                if not differ(space.value(node, links, values), values[node], space.dust):
                    yield from space.ends(links)

        if self.cost is INF:
            return set()
        with self._limited():
            if self._costs.by_brute_force:
                solutions = BruteForce(space).solutions(start)
                best = (each for cost, each in solutions if not differ(cost, self.cost, space.dust))
                used = set().union(*best)
            else:
                used = {space.nodes[n] for n in reached([start], cheapest_children, space.budget)}
        return used & {space.nodes[goal] for goal in space.goals}

    def __repr__(self) -> str:
        cost = "" if self._space.view.start is None else f", C* = {number_text(self.cost)}"
        return f"<Exact values of {len(self.h):,} nodes{cost}>"
