"""The anytime search: it can be stopped, pickled or broken off at any point, and go on.

All that it must not lose is the callbacks' answers and the best solution. Its choices follow from
those answers alone, so the rest is simply worked out again, without a call.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

import attrs

from andor.improving.bases import Bases
from andor.improving.policies import Policies
from andor.improving.remembered import Remembered
from andor.model.attributes import Node
from andor.model.exploration import explored_listing
from andor.model.graphs import graph_of
from andor.model.listings import Listing, below_in, part_of
from andor.model.measures import MeasureLike
from andor.model.problems import Heuristic
from andor.model.query import Goal, Weight
from andor.model.views.forms import AnyProblem
from andor.model.views.unrolled import Unrolled, original, rolled_up
from andor.model.views.view import View
from andor.reduction.ao_star import check_recursive
from andor.reduction.bottom_up import MayLoop
from andor.reduction.solve import solve
from andor.results.result import Findings, Result
from andor.results.run import Found, Grounds, Options, Run
from andor.support.errors import check_function
from andor.support.limits import Budget, Stats, Stop
from andor.support.numbers import INF, check_whole, dearer

OnSolution = Callable[[Result], object] | None


class Improvement(NamedTuple):
    """When a better solution was found, counted over all runs, and its cost."""

    expansions: int
    seconds: float
    cost: Any


@attrs.define(eq=False)
class _Work:
    """What can be worked out again. It is ``torn`` while an exception would leave it unsound."""

    graph: Bases | Policies
    batches: Iterator[list[Node]]
    waiting: list[Node]  # the rest of the latest batch
    torn: bool = False


class Anytime:
    """A search that :meth:`run` takes further. ``history`` lists its improvements."""

    def __init__(
        self, memory: Remembered, run: Run, max_depth: int | None, is_admissible: bool
    ) -> None:
        self.history: list[Improvement] = []
        self._memory, self._query = memory, run.view.query
        self._max_depth, self._is_admissible = max_depth, is_admissible or run.view.h_is_proved
        self._expanded: dict[Node, None] = {}
        self._best: Found | None = None
        self._bound: tuple[Any, Grounds] = -INF, Grounds()
        self._stats = Stats()
        self._reason: str | None = "max_expansions"
        self._loops = self._is_over = False
        self._work: _Work | None = None
        self._result: Result | None = None

    def run(
        self,
        max_expansions: int | None = None,
        time_limit: float | None = None,
        on_solution: OnSolution = None,
        *,
        max_memory: int | None = None,
        progress: bool | Callable[[Stats], object] = False,
    ) -> Result:
        """Search on, and return the best solution so far. The limits are for this call.

        ``on_solution(result)`` is called at each improvement, and a true return ends the call.
        """
        check_function(on_solution, "on_solution")
        limits: Options = {"max_expansions": max_expansions, "time_limit": time_limit}
        run = self._new_run(limits | {"max_memory": max_memory, "progress": progress})
        budget, seconds = run.budget, self._stats.seconds
        budget.best_cost = self._best and self._best.cost
        self._reason, self._result = "interrupted", None
        try:
            with run:
                while not self._is_over:
                    self._step(run, seconds, on_solution)
            self._reason = run.reason
        finally:
            self._stats.seconds = seconds + budget.stats().seconds
        return self.result

    def _step(self, run: Run, seconds: float, on_solution: OnSolution) -> None:
        """Expand a batch of tips, or as much of it as the limits allow."""
        run.budget.check()
        work = self._work
        try:
            if work is None or work.torn:
                work = self._work = self._begin(run.view)
                self._consider(work.graph.solution(), run, seconds, on_solution)
            for tip in self._fetch(work, run):
                work.torn = True
                found = work.graph.expand(work.waiting.pop(0))
                run.budget.expanded += tip not in self._expanded
                self._expanded[tip] = None
                self._consider(found, run, seconds, on_solution)
        except MayLoop:
            self._loops, self._work = True, None

    def _begin(self, view: View) -> _Work:
        view = view.unlimited()  # a limit strikes only between steps
        if self._max_depth is not None:
            view = Unrolled(view, self._max_depth)
        graph = (Policies if self._loops else Bases)(view, self._is_admissible)
        return _Work(graph, graph.batches(self._memory.size), [], torn=True)

    def _fetch(self, work: _Work, run: Run) -> list[Node]:
        """Ask the callbacks about the next tips, and return those as the problem names them."""
        if not work.waiting:
            work.torn = True
            batch = next(work.batches, None)
            work.waiting, work.torn = batch or [], False
            if batch is None:
                self._measure(is_over=True)
                self._is_over = True
        nodes = self._affordable(self._named(work.waiting), run.budget)
        self._memory.fetch_links(nodes, run.budget)
        work.torn = True
        below = [node for tip in work.waiting[: len(nodes)] for node in work.graph.read_below(tip)]
        work.torn = False
        if callable(run.view.h):  # else the problem's own was dropped
            self._memory.fetch_estimates(self._named(below))
        return nodes

    def _named(self, nodes: list[Node]) -> list[Node]:
        return nodes if self._max_depth is None else list(map(original, nodes))

    def _affordable(self, nodes: list[Node], budget: Budget) -> list[Node]:
        """Return the first nodes, as far as the budget goes. One that was expanded is free."""
        left, new = budget.max_expansions - budget.expanded, set()
        for at, node in enumerate(nodes):
            if node not in self._expanded:
                new.add(node)
                if len(new) > left:
                    if not at:
                        raise Stop("max_expansions")
                    return nodes[:at]
        return nodes[:]

    def _consider(
        self, found: Found | None, run: Run, seconds: float, on_solution: OnSolution
    ) -> None:
        """Keep a solution if it is the best so far. That ends a step, so the work is whole."""
        best, view = self._best, run.view
        if found is not None and (best is None or dearer(best.cost, found.cost)):
            listing, cost = found.listing(), found.cost
            if self._max_depth is not None:
                listing = rolled_up(listing, view.start)
                cost = view.measure.cost(listing, view.start)
            if best is None or dearer(best.cost, cost):
                self._stats.seconds = seconds + run.budget.stats().seconds
                step = Improvement(len(self._expanded), self._stats.seconds, cost)
                kept = Found(cost, partial(_copy, listing, view.start), cost)
                self._best, self.history = kept, [*self.history, step]
                run.budget.best_cost = cost
        if self._work is not None:
            self._work.torn = False
        if self._best is not best and on_solution is not None and on_solution(self._judge(None)):
            raise Stop("on_solution")

    @property
    def result(self) -> Result:
        """The best so far, also after an exception."""
        if self._result is None:
            self._result = self._judge(self._reason)
        return self._result

    def _measure(self, is_over: bool) -> None:
        """Bring the lower bound up to date. Without whole work, the last one still holds."""
        work = self._work
        if work is not None and not work.torn and not self._is_over:
            work.torn = True
            if is_over or work.graph.size() >= self._stats.generated:  # else it is catching up
                self._stats.generated = max(work.graph.size(), self._stats.generated)
                self._bound = work.graph.bound(is_over)
            work.torn = False

    def _judge(self, reason: str | None) -> Result:
        self._measure(is_over=False)
        run, best, (bound, grounds) = self._new_run({}), self._best, self._bound
        proved = self._is_over and not (bound != INF and (best is None or dearer(best.cost, bound)))
        if self._is_over and not proved:
            reason = "unexpanded" if self._max_depth is None else "max_depth"
        view, expanded = run.view, len(self._expanded)
        findings = Findings(explored=partial(self._explored, view, expanded))
        if best is not None and (view.measure.may_loop or grounds.estimates):
            best = self._valued(best, view, findings)
        result = run.result(best, bound, grounds, findings, proved=proved, reason=reason)
        result.stats = attrs.evolve(self._stats, expanded=expanded)
        return result

    def _valued(self, best: Found, view: View, findings: Findings) -> Found:
        """Value the nodes of a solution, which may loop, and pair them with their h."""
        listing = best.listing()
        if self._loops:
            solved = solve(graph_of(best.listing()), view.start, measure=view.measure.public)
            findings.values = solved.findings.values
            findings.quantities = solved.findings.quantities
        values = findings.values() or view.measure.values(listing, view.start)
        inner = (node for node, (_, links) in listing.items() if links and self._is_admissible)
        estimates = ((view.estimate(n, view.attributes(n), None), values[n]) for n in inner)
        return attrs.evolve(best, estimates=[pair for pair in estimates if pair[0] is not None])

    def _explored(self, view: View, expansions: int) -> Listing:
        return explored_listing(view, [view.start], set(islice(self._expanded, expansions)))

    def _new_run(self, limits: Options) -> Run:
        query = self._query
        options: Options = {"h": query.h, "weight": query.weight, "without": query.without}
        problem, measure = self._memory.problem, query.measure
        return Run("anytime", problem, query.start, query.goal, options | limits, measure)

    def __getstate__(self) -> dict[str, Any]:
        self._measure(is_over=False)
        return self.__dict__ | {"_work": None, "_result": None}


def _copy(solution: Listing, start: Node) -> Listing:
    return part_of(solution, start, below_in(solution))


def anytime(
    problem: AnyProblem,
    start: Node = None,
    goal: Goal = None,
    *,
    h: Heuristic | None = None,
    measure: MeasureLike | None = None,
    max_depth: int | None = None,
    admissible: bool = False,
    weight: Weight = "weight",
    without: Iterable[Node] = (),
) -> Anytime:
    """Set up a search that finds a solution early and keeps improving it.

    ``h`` guides it, whatever its scale, and enters its claims only if it is ``admissible``. No
    callback for rules, successors or h is asked twice about a node.

    >>> import andor
    >>> def rules(n):
    ...     return [andor.Rule(cost=10 * n), andor.Rule([n // 2, n - n // 2], cost=n)]
    >>> search = andor.anytime(andor.Reduction(8, rules, is_goal=1))
    >>> search.run(max_expansions=1).cost, search.run().cost, search.result.optimal
    (80, 24, True)
    """
    if max_depth is not None:
        max_depth = check_whole(max_depth, 0, "max_depth")
    memory = Remembered(problem, h)
    options: Options = {"h": memory.h, "weight": weight, "without": without}
    run = Run("anytime", memory.problem, start, goal, options, measure)
    check_recursive(run)
    return Anytime(memory, run, max_depth, bool(admissible))
