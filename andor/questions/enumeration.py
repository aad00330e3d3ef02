"""Every solution graph once, cheapest first."""

from collections.abc import Iterator
from copy import copy
from heapq import heappop, heappush
from itertools import count
from typing import Any, Unpack

import networkx as nx

from andor.kernel.index_view import IndexView, growing
from andor.model.attributes import Attributes, Links, Node
from andor.model.graphs import Listing
from andor.model.measures import MeasureLike
from andor.model.query import Goal, Options, is_observed, no_estimate, read_options
from andor.model.views.forms import AnyProblem, view_of
from andor.questions.partition import Part, split
from andor.reduction.exact import new_values, whole_listing
from andor.reduction.outcome import empty_result, solved_result
from andor.results.result import Result
from andor.support.collector import without_full_collections
from andor.support.errors import ProblemError
from andor.support.lazy import given
from andor.support.limits import Stop
from andor.support.numbers import INF, add, exceeds, multiply, subtract

_FIRST_LISTING = 256  # nodes of a problem given by callbacks, doubled whenever a tip matters


def solutions(
    problem: AnyProblem,
    start: Node = None,
    goal: Goal = None,
    *,
    measure: MeasureLike | None = None,
    **options: Unpack[Options],
) -> Iterator[Result]:
    """Yield every solution graph once, cheapest first, lazily.

    In a state space these are the simple paths. Those as cheap as the first are ``optimal``. If a
    limit ends the series, its last result is "stopped"; ``max_cost`` just ends it.

    >>> import andor
    >>> meal = andor.AndOrGraph(start="meal")
    >>> meal.add_and("meal", ["drink", "dish"])
    >>> meal.add_or("drink", {"water": 1, "tea": 2})
    >>> meal.add_or("dish", {"soup": 10, "pie": 14})
    >>> [result.cost for result in andor.solutions(meal, goal=["water", "tea", "soup", "pie"])]
    [11, 12, 15, 16]
    """
    if is_observed(options):
        raise ProblemError("solutions has no steps to trace; trace solve instead")
    query, budget = read_options(start, goal, options, measure)
    query.h = no_estimate
    view = view_of(problem, query, budget)
    if view.measure == "shared":
        from andor.shared.run import shared_solutions

        return shared_solutions(view)
    try:
        return iter(_Enumeration(growing(view)))
    except Stop as stop:
        return iter([empty_result("solutions", view, stop.reason, -INF)])


class _Enumeration:
    """A queue of parts, each under its best solution's cost, or a bound until it is solved."""

    def __init__(self, view: IndexView) -> None:
        self.view = view
        self.index = view.index
        if self.index.borrows:
            self.index.freeze()  # the user's graph may change between two solutions
        self.values = new_values(view)
        self.values.settles_all = True
        self.start = view.id_of(view.start)
        self.queue: list[tuple[Any, bool, int, Any]] = []
        self.serials = count()
        self.listed = 0

    def __iter__(self) -> Iterator[Result]:
        budget, least, reached = self.view.budget, None, -INF
        try:
            if not self.view.listed:
                self.list_more()
            self.solve(Part())
            while self.queue:
                budget.check()
                reached, is_bound, _, entry = heappop(self.queue)
                if budget.max_cost is not None and exceeds(reached, budget.max_cost, 1e-12):
                    break
                if is_bound:
                    self.solve(entry)
                    continue
                result, parts = entry
                if result.status == "stopped":
                    raise Stop(result.reason)
                least = result.cost if least is None else least
                result.optimal, result.lower_bound = not least < result.cost, least
                result.stats = budget.stats()
                result.findings.explored = self.explored
                budget.hide_progress()
                yield result
                for part, bound in parts:
                    heappush(self.queue, (bound, True, next(self.serials), part))
        except Stop as stop:
            yield empty_result("solutions", self.view, stop.reason, reached)
        finally:
            budget.hide_progress()

    def explored(self) -> Listing:
        listing = whole_listing(copy(self.view))  # a copy, as this run keeps its limits
        if not self.view.listed:
            for node in self.index.ids.nodes[self.listed :]:
                listing[node][0]["unexpanded"] = not listing[node][0]["goal"]
        return listing

    def list_more(self) -> bool:
        """Read more of a problem given by callbacks, and say whether there was any."""
        listed = self.listed
        self.listed = self.index.open_some(self.values.pacer, listed, max(listed, _FIRST_LISTING))
        return self.listed > listed

    @without_full_collections
    def solve(self, part: Part) -> None:
        """Queue the best solution of a part, if it has any, with the parts of the rest."""
        values = self.values
        self.view.budget.count_expansion()
        values.banned = banned = part.banned_links(self.index)
        while True:
            values.solve(self.start, True)
            if self.index.by_p and values.met_cycle:
                if self.view.listed or not self.list_more():
                    return self.solve_policy(banned)
                continue
            if not values.has_value(self.start):
                return None
            nodes = values.base_nodes(self.start)
            is_open = values.base_has_tips or values.doubtful >= 0
            if not is_open or self.view.listed or not self.list_more():
                break
        result = solved_result("solutions", values, self.start, nodes)
        if is_open:
            result.status, result.reason = "stopped", "unexpanded"
            return self.push(result, [])
        result.findings.solution = given(values.listing(nodes))
        choices = values.free_choices(nodes)
        bounds = [self.bound(result.cost, node) for node, _ in choices]
        return self.push(result, list(zip(split(banned, choices), bounds, strict=True)))

    def bound(self, cost: Any, node: int) -> Any:
        """Bound the cost of a part from the next best offer at the node where it departs.

        Most parts then never have to be solved.
        """
        if not self.values.is_superior():
            return cost
        next_best = self.values.next_best(node)
        if self.view.measure == "sum":
            next_best = add(cost, subtract(next_best, self.values.value_of(node, False)))
        if self.index.floats:  # the part itself is added up in another order
            next_best = multiply(1 - 1e-12, next_best)
        return max(cost, next_best)

    def solve_policy(self, banned: set[int]) -> None:
        from andor.expected.policies import solve_expected

        result = solve_expected(_Restricted(self.view, banned))
        if result.status == "stopped" and result.reason != "max_cost":
            raise Stop(result.reason or "unexpanded")
        if result.solution is not None:
            index, ids = self.index, self.view.id_of
            top_down = nx.bfs_tree(result.solution, result.start)
            choices = [
                (ids(node), link)
                for node in top_down
                if node in result.choices
                for link in index.links_of(ids(node))
                if index.child_of(link) == ids(result.choices[node])
            ]
            self.push(result, [(part, result.cost) for part in split(banned, choices)])

    def push(self, result: Result, parts: list[tuple[Part, Any]]) -> None:
        heappush(self.queue, (result.cost, False, next(self.serials), (result, parts)))


class _Restricted(IndexView):
    """A view without some of its links."""

    def __init__(self, view: IndexView, banned: set[int]) -> None:
        vars(self).update(vars(view))
        self._banned = banned

    def _links(self, node: Node, attributes: Attributes) -> Links:
        links = zip(
            self.index.links_of(self.id_of(node)),
            super()._links(node, attributes).items(),
            strict=True,
        )
        return dict(item for link, item in links if link not in self._banned)
