"""One call under the shared measure: read the problem, search it, and say what was found."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from time import perf_counter

from andor.kernel.and_or.shared_items import SharedItems
from andor.kernel.graph.index_view import IndexView, growing
from andor.model.exploration import explored_listing
from andor.model.measures.built_in import UNSTATED
from andor.model.views.view import View
from andor.reduction.bottom_up import new_values
from andor.results.result import Findings, Result
from andor.results.run import Found, Grounds, Run
from andor.shared.catalog import ROOT, Option, Plan, attainable, cheapest_trees, cost_of, used_by
from andor.shared.core_guided import CoreGuided
from andor.shared.search import Search
from andor.shared.translation import Translation
from andor.support.collector import collection_paused
from andor.support.lazy import forced
from andor.support.limits import UNLIMITED, Budget, Stop
from andor.support.numbers import INF, Number, add, dearer

_TOLERANCE = Fraction(1, 2_000_000)  # half of what is promised; the rest is for rounding
_FIRST_LOOK = 1000  # nodes of a problem that may be infinite, before a first plan is sought


def solve_shared(run: Run, view: View) -> Result:
    """Return the cheapest solution graph when each node and link is paid once."""
    with run:
        return _Solver(run, growing(view)).best(_TOLERANCE)
    return run.result()


def shared_solutions(run: Run, view: View) -> Iterator[Result]:
    """Yield every solution graph once, cheapest first.

    If a limit other than ``max_cost`` ends the series, its last result is "stopped".
    """
    first = None
    with run:
        solver = _Solver(run, growing(view))
        first = solver.best(0)
        results = solver.every(first)
    while run.reason is None:
        with run:
            result = next(results, None)
        if run.reason is None:
            if result is None:
                return
            yield result
    if run.reason != "max_cost":
        yield run.result() if first is None else run.result(None, solver.bound, solver.grounds())


class _Solver:
    """What is known so far: the graph, the best solution's nodes and cost, and a lower bound."""

    def __init__(self, run: Run, view: IndexView) -> None:
        self.run = run
        self.view = view
        self.budget = view.budget
        self.graph = SharedItems(view)
        self.nodes: list[int] | None = None  # the graph holds their choices
        self.cost: Number = INF
        self.bound: Number = -INF

    def best(self, tolerance: Fraction | int) -> Result:
        """Return the best solution that the limits allow."""
        run = self.run
        with run:
            self._read()
        is_read = run.reason is None
        # The catalog is freed before the collector is back, which would else walk all of it.
        with collection_paused, run:
            if is_read and not self._optimise(tolerance, hopeful=True):
                self._optimise(tolerance, hopeful=False)
                raise Stop("unexpanded")
        if run.reason not in (None, "time_limit", "max_memory") and not (is_read and self.nodes):
            self._adopt_trees()
        return self._result()

    def every(self, first: Result) -> Iterator[Result]:
        """Yield the best solution, and then the others in order."""
        if self.nodes is None:
            return
        seen = self._shape()
        first.findings.solution = forced(first.findings.solution)
        yield first
        # Simplifying would lose solutions, so this works on the whole catalog.
        with collection_paused:
            translation = Translation(self.graph, self.budget, hopeful=True)
            prover = CoreGuided(attainable(translation.catalog, self.budget), self.budget)
            prover.find_cuts()
        while prover.bound != INF:
            self.budget.check_cost(translation.bound(prover.bound))
            plan = prover.advance()
            if plan is None or cost_of(plan) != prover.bound:
                continue
            if not self._adopt(translation, plan, prover.bound):
                raise Stop("unexpanded")
            if self._shape() != seen:
                result = self._result(proved=not dearer(self.cost, first.cost))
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
        finally:
            self.graph.stop_reading()

    def _optimise(self, tolerance: Fraction | int, hopeful: bool) -> bool:
        """Find the best solution or that there is none. Say False if an open tip could beat it."""
        if self.budget.deadline != INF:
            self._adopt_cheapest_sum()
        if self.graph.has_tips:
            self._adopt_trees()
            tolerance = 0  # which would hide a tie with a tip
        started = perf_counter()
        translation = Translation(self.graph, self.budget, hopeful)
        # Handing back a result and freeing the catalog take about as long as building it did.
        self.budget.reserve(perf_counter() - started)
        slack = tolerance * translation.scale if translation.inexact else 0
        search = Search(translation.catalog, self.budget, slack)
        try:
            for _ in search.steps():
                if hopeful and self.budget.max_cost is not None:
                    self.budget.check_cost(translation.bound(search.bound))
        except Stop:
            is_solution = search.cost != INF and search.cost % 2 == 0
            if is_solution and translation.bound(search.cost) < self.cost:
                self._adopt(translation, search.plan(), search.cost)
            raise
        finally:
            if hopeful:
                self.bound = max(self.bound, translation.bound(search.bound))
        if search.cost == INF:
            return True
        if not self._adopt(translation, search.plan(), search.cost):
            return False
        if hopeful:
            self.budget.check_cost(self.cost)
        return True

    def _adopt_cheapest_sum(self) -> None:
        """Begin with what the bottom-up loop finds, far sooner than a catalog is built."""
        # Paying at each use can make numbers huge and slow, so this gets only some of the time.
        by_sum = self.view.under(UNSTATED, Budget(self.budget.remaining() / 2))
        plan: Plan = {}
        cost: Number = 0
        with suppress(Stop):
            values = new_values(by_sum)
            if not values.is_superior():
                return
            self.bound = max(self.bound, 0)
            values.solve(trust_tips=False)
            if not values.has_value(values.start):
                return
            for node in by_sum.budget.paced(values.base_nodes(values.start)):
                plan[node] = Option(values.choice_of(node), node, 0, set())
                cost = add(cost, self.view.measure.cost(values.listing([node]), node))
            if cost < self.cost:
                self.nodes, self.cost = self.graph.choose(plan), cost

    @collection_paused
    def _adopt_trees(self) -> None:
        translation = Translation(self.graph, self.budget, hopeful=False)
        trees, _ = cheapest_trees(translation.catalog, self.budget)
        if ROOT in trees:
            plan = used_by(trees, self.budget)
            if translation.bound(cost_of(plan)) < self.cost:
                self._adopt(translation, plan, cost_of(plan))

    def _adopt(self, translation: Translation, plan: Plan, cost: int) -> bool:
        """Make a plan the current solution. If it rests on an open tip, have none and say so."""
        self.nodes = self.graph.choose(plan)
        self.cost = translation.cost(cost, self.graph.base_has_floats)
        if self.graph.base_has_tips:
            self.nodes, self.cost = None, INF
        return self.nodes is not None

    def _shape(self) -> list[tuple[int, int]]:
        return [(node, self.graph.choice_of(node)) for node in self.nodes or ()]

    def _result(self, proved: bool = True) -> Result:
        graph, view, found = self.graph, self.view, None
        if self.nodes is not None:
            found = Found(self.cost, graph.lazy_listing(self.nodes), self.cost)
        findings = Findings(
            explored=lambda: explored_listing(view, [view.start], graph.inner_nodes()),
            dead_ends=graph.dead_ends,
        )
        return self.run.result(found, self.bound, self.grounds(), findings, proved=proved)

    def grounds(self) -> Grounds:
        """Say what the bound rests on."""
        return Grounds(0, self.graph.has_tips)
