"""Every solution graph once, cheapest first."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from heapq import heappop, heappush
from itertools import count
from math import isclose
from pkgutil import resolve_name
from typing import Any, Unpack

import attrs

from andor.expected.solve import best_without, reaches_cycle
from andor.kernel.and_or.bottom_up import BottomUp
from andor.kernel.and_or.departures import Departures
from andor.kernel.and_or.top_down import TopDown
from andor.kernel.flags import NO_NODE
from andor.kernel.graph.index_view import IndexView, growing
from andor.kernel.pacer import Pacer
from andor.model.attributes import Node
from andor.model.exploration import explored_listing
from andor.model.measures import MeasureLike
from andor.model.query import Goal
from andor.model.views.forms import AnyProblem
from andor.model.views.view import View
from andor.questions.open_tips import past_open_tips
from andor.questions.partition import Part, bounds_of, split
from andor.reduction.ao_star import search
from andor.reduction.bottom_up import MayLoop, best_base, new_values, refuse_loops
from andor.reduction.solve import read_if_small
from andor.results.result import Result
from andor.results.run import Options, Run
from andor.support.errors import ProblemError
from andor.support.lazy import forced
from andor.support.limits import Stop
from andor.support.numbers import INF, add, dearer, to_float

_NEAR_SHARE = 8  # a part is first searched top down, for this share of the work of a whole solve


def solutions(
    problem: AnyProblem,
    start: Node = None,
    goal: Goal = None,
    *,
    measure: MeasureLike | None = None,
    **options: Unpack[Options],
) -> Iterator[Result]:
    """Yield every solution graph once, cheapest first, lazily.

    In a state space these are the simple paths. Callbacks are searched with their h, by AO*.
    Those as cheap as the first are ``optimal``. If a limit ends the series, its last result is
    "stopped"; ``max_cost`` just ends it.

    >>> import andor
    >>> meal = andor.AndOrGraph(start="meal")
    >>> meal.add_and("meal", ["drink", "dish"])
    >>> meal.add_or("drink", {"water": 1, "tea": 2})
    >>> meal.add_or("dish", {"soup": 10, "pie": 14})
    >>> [result.cost for result in andor.solutions(meal, goal=["water", "tea", "soup", "pie"])]
    [11, 12, 15, 16]
    """
    run = Run("solutions", problem, start, goal, options, measure)
    if run.is_observed:
        raise ProblemError("solutions has no steps to trace; trace solve instead")

    def without(tips: list[Node]) -> Iterator[Result]:
        query, rest = run.view.query, options.copy()
        rest["without"] = [*run.view.without, *tips]
        if run.overtime.deadline < INF:
            rest["time_limit"] = run.overtime.remaining()
        return solutions(problem, start, query.goal, measure=measure, **rest) if tips else iter(())

    series: Iterator[Result] = resolve_name(run.view.measure.enumerator)(run, run.view)
    return past_open_tips(run, series, without) if run.view.listed else series


def cheapest_first(run: Run, view: View) -> Iterator[Result]:
    """Return the series of solutions under a recursive measure."""
    with run:
        return iter(_Enumeration(run, growing(read_if_small(view))))
    return iter([run.result()])


class _Enumeration:
    """A queue of parts, each under its best solution's cost, or a bound until it is solved."""

    def __init__(self, run: Run, view: IndexView) -> None:
        self.run = run
        self.view = view
        if view.listed:
            view.forget_h()
        if view.index.borrows:
            view.index.freeze()  # the user's graph may change between two solutions
        self.whole = new_values(view)  # of the first part, which bans nothing
        self.values = new_values(view)
        self.estimates: dict[int, Any] = {}
        # Whether some part has a cycle that a policy may go round.
        self.loops = view.measure.may_loop and view.listed and reaches_cycle(view)
        self.queue: list[tuple[Any, bool, int, Any]] = []
        self.solved_costs: list[Any] = []  # a heap, of the solutions in the queue
        self.serials = count()
        self.reached = view.floor() if view.listed or not view.measure.is_numeric else -INF
        self.first: Result | None = None
        self.push(self.reached, Part())

    def __iter__(self) -> Iterator[Result]:
        run = self.run
        while run.reason is None:
            with run:
                result = self.advance()
            if run.reason is not None:
                grounds = self.view.grounds(self.estimates.values())
                # The parts were bounded with 0 at their tips, which a negative cost undoes.
                is_void = not (self.view.listed or self.estimates) and self.view.index.negative
                yield run.result(None, grounds.floor if is_void else self.reached, grounds)
            elif result is None:
                return
            else:
                yield result

    def advance(self) -> Result | None:
        """Solve parts until a solution heads the queue."""
        budget = self.run.budget
        while self.queue:
            budget.check()
            self.reached, is_bound, _, entry = heappop(self.queue)
            if not budget.affords(self.reached):
                return None
            if entry is None:
                raise Stop("unexpanded")
            if not is_bound:
                heappop(self.solved_costs)
                result, parts = entry
                for part, bound in parts:
                    self.push(bound, part)
                return self.judge(result)
            banned = entry.banned_links(self.view.index)
            with suppress(MayLoop):
                if not self.loops:
                    self.solve(entry, banned)
                    continue
            self.loops = True
            self.solve_policy(banned)
        return None

    def judge(self, result: Result) -> Result:
        """Make what is the best of its part one of the whole series."""
        first = self.first = result if self.first is None else self.first
        result.optimal = first.optimal and result.optimal and not dearer(result.cost, first.cost)
        result.lower_bound, result.assumes = first.lower_bound, first.assumes
        result.stats = self.run.budget.stats()
        result.findings.explored = partial(explored_listing, self.view, self.view.nodes())
        return result

    def solve(self, part: Part, banned: set[int]) -> None:
        """Queue the best solution of a part, if it has any, with the parts of the rest."""
        view, budget = self.view, self.run.budget
        values: BottomUp
        if view.listed and self.may_be_near(part):
            budget.count_expansion()
            values = near = _Near(self.whole, banned)
            search(near)
            if near.has_strayed():
                return self.push(max(near.bound, self.reached), attrs.evolve(part, is_far=True))
        elif view.listed:
            budget.count_expansion()
            values = self.values if banned else self.whole
            values.solve(True, True, banned)
            refuse_loops(values)
        else:
            ceiling = min(self.solved_costs[:1], default=budget.max_cost)
            values = graph = _UpTo(view, Pacer(budget, True), banned, self.estimates, ceiling)
            search(graph)
            if graph.passes_closed_tips or graph.is_beaten():
                return self.push(graph.bound, None if graph.passes_closed_tips else part)
        if not values.has_value(values.start):
            return None
        found = best_base(values, self.estimates)
        if values.base_has_tips or values.doubtful != NO_NODE:
            return self.push(found.cost, None)
        found.listing = forced(found.listing)
        departures, grounds = Departures(values), view.grounds(self.estimates.values())
        choices = departures.free_choices()
        bounds = bounds_of(values, found.cost, departures.nodes, choices)
        result = self.run.result(found, found.cost, grounds, proved=True)
        return self.offer(result, list(zip(split(banned, choices), bounds, strict=True)))

    def may_be_near(self, part: Part) -> bool:
        """Say whether AO* is likely to solve a part sooner than all the nodes can be valued."""
        whole = self.whole
        is_small = 0 < len(part.choices) * _NEAR_SHARE**2 < whole.region_size
        is_guide = whole.is_superior() and not self.view.index.has_tips
        return is_small and is_guide and not part.is_far

    def solve_policy(self, banned: set[int]) -> None:
        policies = best_without(self.run, self.view, banned, self.estimates)
        if self.run.reason is not None:
            raise Stop(self.run.reason)
        result = policies.result()
        if result.reason == "unexpanded":
            self.push(result.lower_bound, None)
        elif result.solved:
            # Countless policies tie, as they differ only where they hardly ever go.
            cost, reached = result.cost, to_float(self.reached)
            if type(cost) is float and isclose(cost, reached, rel_tol=1e-12):
                cost = result.cost = result.value = reached
            choices = policies.departures()
            ranked = sorted(
                zip(split(banned, choices), choices, strict=True), key=lambda p: p[1][2]
            )
            self.offer(result, [(part, add(cost, extra)) for part, (*_, extra) in ranked])

    def push(self, bound: Any, part: Part | None) -> None:
        """Queue a part; None for one that open tips leave undecided."""
        heappush(self.queue, (bound, True, next(self.serials), part))

    def offer(self, result: Result, parts: list[tuple[Part, Any]]) -> None:
        if result.solved:  # else it is past max_cost
            heappush(self.queue, (result.cost, False, next(self.serials), (result, parts)))
            heappush(self.solved_costs, result.cost)


class _UpTo(TopDown):
    """AO* on a part of the solutions, which waits once another is known to come first."""

    def __init__(
        self, view: IndexView, pacer: Pacer, banned: set[int], known: dict[int, Any], ceiling: Any
    ) -> None:
        super().__init__(view, pacer, banned, known)
        self._ceiling = ceiling

    def is_beaten(self) -> bool:
        has_ceiling = self._ceiling is not None and self.has_value(self.start)
        return has_ceiling and dearer(self.estimate, self._ceiling)

    def is_settled(self) -> bool:
        return super().is_settled() or self.is_beaten()


class _Near(TopDown):
    """AO* on a part of the solutions, with each node's cost in the ``whole`` problem as its h."""

    def __init__(self, whole: BottomUp, banned: set[int]) -> None:
        super().__init__(whole.view, Pacer(whole.view.budget, True), banned, {})
        self._whole = whole

    def tip_value(self, node: int) -> Any:
        return self._whole.value_of(node, False)

    def choose_tips(self, most: int = 0) -> Iterator[int]:
        # So exact an h mostly leads straight to the goals, so the first walk goes all the way.
        return super().choose_tips(most if self.inner_settled else self._whole.region_size)

    def has_strayed(self) -> bool:
        return self.inner_settled * _NEAR_SHARE > self._whole.region_size

    def is_settled(self) -> bool:
        return super().is_settled() or self.has_strayed()
