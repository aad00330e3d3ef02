"""One call under the shared measure: read the problem, search it, and say what was found."""

from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from fractions import Fraction
from functools import partial
from time import perf_counter
from typing import Any

from andor.kernel.index_view import IndexView, growing
from andor.kernel.pacer import Pacer
from andor.kernel.sharing import Sharing
from andor.model.graphs import Listing
from andor.model.measures import shared_cost
from andor.model.views.view import View
from andor.reduction.exact import new_values
from andor.reduction.outcome import empty_result
from andor.reduction.pacing import GRACE_SECONDS, paced
from andor.results.result import Result
from andor.shared.core import ROOT, Option, Plan, attainable, cheapest_trees, cost_of, used_by
from andor.shared.prover import Prover
from andor.shared.search import Search
from andor.shared.translation import Translation
from andor.support.collector import collection_paused, without_full_collections
from andor.support.lazy import forced
from andor.support.limits import UNLIMITED, Budget, Stop
from andor.support.numbers import INF, Number, add, exceeds

_TOLERANCE = Fraction(1, 2_000_000)  # half of what is promised; the rest is for rounding
_FIRST_LOOK = 1000  # nodes of a problem that may be infinite, before a first plan is sought


def solve_shared(view: View) -> Result:
    """Return the cheapest solution graph when each node and link is paid once."""
    with view.budget, without_full_collections:
        try:
            run = _Run(view)
        except Stop as stop:
            return empty_result("solve", view, stop.reason, -INF)
        return run.best(_TOLERANCE)


def shared_solutions(view: View) -> Iterator[Result]:
    """Yield every solution graph once, cheapest first.

    If a limit other than ``max_cost`` ends the series, its last result is "stopped".
    """
    bound: Number = -INF
    try:
        with view.budget:
            run = _Run(view)
            first = run.best(0)
        bound = first.lower_bound
        if first.reason is not None:
            raise Stop(first.reason)
        results = run.every(first)
        while True:
            with view.budget:
                result = next(results, None)
            if result is None:
                return
            result.algorithm = "solutions"
            yield result
    except Stop as stop:
        if stop.reason != "max_cost":
            yield empty_result("solutions", view, stop.reason, bound)


class _Run:
    """What is known so far: the graph, the best solution's nodes and cost, and a lower bound."""

    def __init__(self, view: View) -> None:
        self.view = view if isinstance(view, IndexView) else growing(view)
        self.budget = view.budget
        self.graph = Sharing(self.view, Pacer(self.budget, True))
        self.nodes: list[int] | None = None  # the graph holds their choices
        self.cost: Number = INF
        self.bound: Number = -INF

    def best(self, tolerance: Fraction | int) -> Result:
        """Return the best solution that the limits allow."""
        try:
            self._read()
        except Stop as stop:
            return self._result(stop.reason)
        # The core is freed before the collector is back, which would else walk all of it.
        with collection_paused:
            try:
                self._optimise(tolerance)
            except Stop as stop:
                return self._result(stop.reason)
            return self._result(None)

    def every(self, first: Result) -> Iterator[Result]:
        """Yield the best solution, and then the others in order."""
        if self.nodes is None:
            return
        seen = self._shape()
        first.findings.solution = forced(first.findings.solution)
        yield first
        # Simplifying would lose solutions, so this works on the whole core.
        with collection_paused:
            translation = Translation(self.graph, self.budget, hopeful=True)
            prover = Prover(attainable(translation.core, self.budget), self.budget)
            prover.find_landmarks()
        while prover.bound != INF:
            self._check_cost(translation.bound(prover.bound))
            plan = prover.advance()
            if plan is None or cost_of(plan) != prover.bound:
                continue
            self._adopt(translation, plan, prover.bound)
            if self.nodes is None:
                raise Stop("unexpanded")
            if self._shape() != seen:
                result = self._result(None)
                result.optimal = not exceeds(result.cost, first.cost)
                result.findings.solution = forced(result.findings.solution)
                yield result
            prover.forbid(plan)

    def _read(self) -> None:
        """List the problem. One that may never end gets a plan from time to time."""
        most = UNLIMITED if self.view.listed else _FIRST_LOOK
        try:
            while not self.graph.read(most):
                self._adopt_trees()
                most *= 4
        except Stop as stop:
            if stop.reason == "max_expansions":
                self._adopt_trees()
            raise
        finally:
            self.graph.pacer.report()
        self.graph.pacer = Pacer(self.budget, False)  # no more callbacks, and no more counting

    def _optimise(self, tolerance: Fraction | int) -> None:
        """Find the best solution or that there is none, or else raise :class:`Stop`."""
        if self.budget.deadline != INF:
            self._adopt_cheapest_sum()
        if self.graph.has_tips:
            self._adopt_trees()
            tolerance = 0  # which would hide a tie with a tip
        started = perf_counter()
        translation = Translation(self.graph, self.budget, hopeful=True)
        # Handing back a result and freeing the core take about as long as building it did.
        self.budget.deadline -= max(perf_counter() - started - GRACE_SECONDS, 0)
        slack = tolerance * translation.scale if translation.inexact else 0
        search = Search(translation.core, self.budget, slack)
        try:
            for _ in search.steps():
                if self.budget.max_cost is not None:
                    self._check_cost(translation.bound(search.bound))
        except Stop:
            if (
                search.cost != INF
                and search.cost % 2 == 0
                and translation.bound(search.cost) < self.cost
            ):
                self._adopt(translation, search.plan(), search.cost)
            raise
        finally:
            self.bound = max(self.bound, translation.bound(search.bound))
        if search.cost == INF:
            return
        self._adopt(translation, search.plan(), search.cost)
        if self.nodes is None:
            raise Stop("unexpanded")
        if search.bound >= search.cost:
            self.bound = self.cost
        self._check_cost(self.cost)

    def _adopt_cheapest_sum(self) -> None:
        """Begin with what the bottom-up loop finds in far less time than a core takes to build."""
        by_sum, start = copy(self.view), self.graph.start
        # Paying at each use can make numbers huge and slow, so this gets only some of the time.
        by_sum.measure, by_sum.budget = "sum", Budget(self.budget.remaining() / 2)
        plan: Plan = {}
        cost: Number = 0
        with suppress(Stop):
            values = new_values(by_sum)
            if not values.is_superior():
                return
            self.bound = 0
            values.solve(start, False)
            if not values.has_value(start):
                return
            for node in paced(values.base_nodes(start), by_sum.budget):
                plan[node] = Option(values.choice_of(node), node, 0, set())
                cost = add(cost, shared_cost(values.listing([node])))
            if cost < self.cost:
                self.nodes, self.cost = self.graph.choose(plan), cost

    def _adopt_trees(self) -> None:
        with collection_paused:
            translation = Translation(self.graph, self.budget, hopeful=False)
            trees, _ = cheapest_trees(translation.core, self.budget)
            if ROOT in trees:
                plan = used_by(trees, self.budget)
                if translation.bound(cost_of(plan)) < self.cost:
                    self._adopt(translation, plan, cost_of(plan))

    def _adopt(self, translation: Translation, plan: Plan, cost: int) -> None:
        """Make a plan the current solution, or have none if the plan rests on an open tip."""
        nodes = self.graph.choose(plan)
        self.nodes = None if self.graph.base_has_tips else nodes
        self.cost = translation.cost(cost, self.graph.base_has_floats)

    def _shape(self) -> list[tuple[int, int]]:
        return [(node, self.graph.choice_of(node)) for node in self.nodes or ()]

    def _too_dear(self, cost: Number) -> bool:
        return self.budget.max_cost is not None and exceeds(cost, self.budget.max_cost, 1e-12)

    def _check_cost(self, cost: Number) -> None:
        if self._too_dear(cost):
            raise Stop("max_cost")

    def _result(self, reason: str | None) -> Result:
        result = empty_result("solve", self.view, reason, self.bound)
        result.findings.explored = self._explored
        result.findings.dead_ends = self.graph.expanded_in_vain
        if self.nodes is not None and not self._too_dear(self.cost):
            if self.view.index.borrows:
                self.graph.detach(self.nodes)
            result.status, result.optimal = "solved", reason is None
            result.cost = result.value = self.cost
            result.lower_bound = min(self.bound, self.cost)
            result.findings.solution = partial(self.graph.listing, self.nodes)
        return result

    def _explored(self) -> Listing:
        graph, index = self.graph, self.view.index
        names = index.ids.nodes
        listing: Listing = {}
        for node in graph.met():
            attributes = graph.attributes(node, graph.state_of(node))
            links: dict[Any, Any] = {}
            if graph.is_waiting(node):
                attributes["unexpanded"] = True
            elif graph.is_inner(node):
                links = {
                    names[index.child_of(link)]: index.link_attributes(link)
                    for link in index.links_of(node)
                }
            listing[names[node]] = attributes, links
        return listing
