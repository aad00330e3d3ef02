"""One call under the shared measure: read the problem, search it, and say what was found."""

from collections import deque
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import partial
from time import perf_counter
from typing import Any

from andor.model.graphs import Listing
from andor.model.lazy import given
from andor.model.limits import UNLIMITED, Budget, Stop
from andor.model.measures import shared_cost
from andor.model.numbers import INF, Number, exceeds
from andor.model.results import Findings, Result
from andor.model.rules import RuleNode
from andor.model.views import View
from andor.reduction.shared.core import ROOT, Option, attainable, cheapest_trees, cost_of
from andor.reduction.shared.prover import Prover
from andor.reduction.shared.search import Search
from andor.reduction.shared.translation import Translation

_TOLERANCE = Fraction(1, 2_000_000)  # half of what is promised; the rest is for rounding
_FIRST_LOOK = 1000  # nodes of a problem that may be infinite, before a first plan is sought


def solve_shared(view: View) -> Result:
    """Return the cheapest solution graph when each node and link is paid once."""
    run = _Run(view)
    with view.budget:
        try:
            run.optimise(_TOLERANCE)
        except Stop as stop:
            return run.result(stop.reason)
    return run.result()


def shared_solutions(view: View) -> Iterator[Result]:
    """Yield every solution graph once, cheapest first. If a limit ends it, the last is stopped."""
    run = _Run(view)
    try:
        with view.budget:
            run.optimise(0)
        if run.solution is None:
            return
        first, least = _shape(run.solution), run.cost
        yield run.result()
        others = run.enumerate()
        while True:
            with view.budget:
                if not next(others, False):
                    return
            if _shape(run.solution) != first:
                yield run.result(optimal=not exceeds(run.cost, least))
    except Stop as stop:
        run.solution = None
        yield run.result(stop.reason)


class _Run:
    """What is known so far: the listing, the best solution and its cost, and a lower bound."""

    def __init__(self, view: View) -> None:
        self.view = view
        self.budget = view.budget
        self.listing: Listing = {}
        self.waiting: deque[Any] = deque()  # listed, and not yet expanded
        self.solution: Listing | None = None
        self.cost: Number = INF
        self.bound: Number = -INF

    def result(self, reason: str | None = None, optimal: bool = True) -> Result:
        solved = self.solution is not None and not self._too_dear(self.cost)
        return Result(
            "solved" if solved else "stopped" if reason else "unsolvable",
            self.view.start,
            cost=self.cost if solved else INF,
            optimal=solved and optimal and reason is None,
            lower_bound=min(self.bound, self.cost) if solved else self.bound,
            reason=reason,
            measure="shared",
            stats=self.budget.stats(),
            query=self.view.query,
            findings=Findings(
                solution=given(self.solution if solved else None),
                explored=partial(_explored, self.listing, self.waiting),
            ),
        )

    def optimise(self, tolerance: Fraction | int) -> None:
        """Find the best solution or that there is none, or else raise :class:`Stop`."""
        self._read()
        translation = self._translate(hopeful=True)
        if translation.has_tips:
            self._offer_trees()
        slack = (
            tolerance * translation.scale if translation.inexact and not translation.has_tips else 0
        )
        search = Search(translation.core, self.budget, slack)
        offered = INF
        try:
            for _ in search.steps():
                if offered == INF:
                    self._offer_first(translation, search.plan())
                    offered = search.cost
                if self.budget.max_cost is not None:
                    self._check_cost(translation.bound(search.bound))
        finally:
            self.bound = INF if search.bound == INF else translation.bound(search.bound)
            if search.cost < offered and offered != INF:
                self._offer(translation.solution(search.plan(), Budget()))
        if search.cost == INF:
            return
        if translation.has_tips and translation.solution(search.plan(), self.budget) is None:
            self.solution = None
            raise Stop("unexpanded")
        if search.bound >= search.cost:
            self.bound = self.cost
        self._check_cost(self.cost)

    def enumerate(self) -> Iterator[bool]:
        """Make each solution the current one in turn, cheapest first."""
        # Simplifying would lose solutions, so this works on the whole core.
        translation = self._translate(hopeful=True)
        prover = Prover(attainable(translation.core, self.budget), self.budget)
        least = self.bound
        prover.find_landmarks()
        while prover.bound != INF:
            self.bound = max(least, translation.bound(prover.bound))
            self._check_cost(self.bound)
            plan = prover.advance()
            if plan is not None and cost_of(plan) == prover.bound:
                self.solution = translation.solution(plan, self.budget)
                if self.solution is None:
                    raise Stop("unexpanded")
                self.cost, self.bound = shared_cost(self.solution), least
                yield True
                prover.forbid(plan)

    def _read(self) -> None:
        """List the problem. One that may never end gets a plan from time to time."""
        view, start = self.view, self.view.start
        self.listing[start] = view.attributes(start), {}
        self.waiting.append(start)
        most = UNLIMITED if view.listed else _FIRST_LOOK
        try:
            while self.waiting:
                self._expand()
                if len(self.listing) > most:
                    most *= 4
                    self._offer_trees()
        except Stop as stop:
            if stop.reason == "max_expansions":
                self._offer_trees()
            raise

    def _expand(self) -> None:
        listing, view, node = self.listing, self.view, self.waiting[0]
        attributes = listing[node][0]
        if not (attributes["goal"] or attributes.get("unexpanded") or type(node) is RuleNode):
            self.budget.count_expansion()
        links = view.links(node, attributes) if attributes["cost"] != INF else {}
        fresh: Listing = {}
        for child in links:
            if child not in listing:
                self.budget.check()
                fresh[child] = view.attributes(child), {}
        listing[self.waiting.popleft()] = attributes, links
        listing.update(fresh)
        self.waiting.extend(fresh)
        self.budget.generated = len(listing)

    def _translate(self, hopeful: bool) -> Translation:
        return Translation(self.listing, self.view.start, self.budget, hopeful)

    def _offer_trees(self) -> None:
        translation = self._translate(hopeful=False)
        trees, _ = cheapest_trees(translation.core, self.budget)
        if ROOT in trees:
            self._offer(translation.solution(trees, self.budget))

    def _offer_first(self, translation: Translation, plan: Mapping[int, Option]) -> None:
        """Offer a plan, and hold back the time that this takes for offering the last one."""
        started = perf_counter()
        self._offer(translation.solution(plan, self.budget))
        self.budget.deadline -= perf_counter() - started

    def _offer(self, solution: Listing | None) -> None:
        if solution is not None and (cost := shared_cost(solution)) <= self.cost:
            self.solution, self.cost = solution, cost

    def _too_dear(self, cost: Number) -> bool:
        return self.budget.max_cost is not None and exceeds(cost, self.budget.max_cost)

    def _check_cost(self, cost: Number) -> None:
        if self._too_dear(cost):
            raise Stop("max_cost")


def _shape(solution: Listing) -> dict[Any, list[Any]]:
    return {node: list(links) for node, (_, links) in solution.items()}


def _explored(listing: Listing, waiting: deque[Any]) -> Listing:
    """Return the listing with the nodes that a limit left marked as open tips."""
    tips: Listing = {
        n: (listing[n][0] | {"unexpanded": True}, {}) for n in waiting if not listing[n][0]["goal"]
    }
    return listing | tips
