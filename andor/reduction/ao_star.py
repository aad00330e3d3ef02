"""AO*: best-first search of an AND-OR graph, ranking solution bases by a recursive cost."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, Unpack

from andor.kernel.and_or.top_down import TopDown
from andor.kernel.and_or.weighted import Inflated
from andor.kernel.flags import NO_NODE, SOLVED, TIP
from andor.kernel.graph.index_view import IndexView, growing
from andor.kernel.pacer import Pacer
from andor.model.attributes import Node
from andor.model.measures import MeasureLike
from andor.model.query import Goal
from andor.model.views.forms import AnyProblem
from andor.model.views.view import View
from andor.reduction.bottom_up import best_base, refuse_loops
from andor.reduction.history import History
from andor.results.bases import Base
from andor.results.result import Findings, Result
from andor.results.run import Options, Run
from andor.support.errors import ProblemError
from andor.support.numbers import Number, check_at_least, check_positive, dearer


def search(graph: TopDown, choose_tips: Callable[[], Iterable[int]] | None = None) -> None:
    """AO*: grow the explored graph until its best solution base is a solution, or there is none."""
    check_cost = graph.view.budget.check_cost
    try:
        graph.begin()
        while not graph.is_settled():
            check_cost(graph.estimate)
            for tip in (choose_tips or graph.choose_tips)():
                graph.expand(tip)
            graph.revise()
            refuse_loops(graph)
    finally:
        graph.pacer.report()


def ao_star(
    problem: AnyProblem,
    start: Node = None,
    goal: Goal = None,
    *,
    measure: MeasureLike | None = None,
    inflate: Number = 1,
    **options: Unpack[Options],
) -> Result:
    """Find a cheapest solution graph, expanding only the tips of promising solution bases.

    The solution is cheapest if h never overestimates under the same measure. h need not be
    consistent, and the graph may have cycles. With ``inflate=w`` the tips count w·h, which is
    quicker and, where nothing is negative, costs at most w times the least.

    >>> import andor
    >>> graph = andor.AndOrGraph(start="s")
    >>> graph.add_or("s", {"buy": 10, "make": 1})
    >>> graph.add_and("make", ["part", "part"])
    >>> graph.add_goal("buy")
    >>> graph.add_goal("part", cost=1)
    >>> andor.ao_star(graph).choices
    {'s': 'make'}
    """
    run = Run("ao_star", problem, start, goal, options, measure)
    if inflate == 1:
        return run_ao_star(run, run.view)
    inflate = check_at_least(check_positive(inflate, "inflate"), 1, "inflate")
    if not run.view.measure.is_numeric:
        raise ProblemError("inflate multiplies h, which a measure of your own cannot take")
    return run_ao_star(run, run.view, partial(Inflated, weight=inflate), inflate=inflate)


def run_ao_star(
    run: Run,
    source: View,
    explorer: Callable[[IndexView, Pacer], TopDown] = TopDown,
    **settings: Any,
) -> Result:
    """Run AO*, or with another ``explorer`` a relative of it, and judge what it found."""
    check_recursive(run)
    with run:
        view = growing(source)
    if run.reason is not None:
        return run.result()
    graph = explorer(view, Pacer(view.budget, True))
    history = History(run, graph, settings) if run.is_observed else None
    with run:
        search(graph, None if history is None else history.choose_tips)
    run.budget.lift()
    findings = Findings(explored=graph.explored, dead_ends=graph.dead_ends)
    found, reason = None, "unexpanded" if graph.passes_closed_tips else None
    if graph.has_value(graph.start) if run.reason is None else graph.keep_solutions_only():
        found = best_base(graph, graph.estimates)
        reason = reason if dearer(found.cost, graph.bound) else None
        if history is not None and run.reason is None:
            history.select(NO_NODE)
    elif run.reason or reason:
        findings.base = partial(_last_base, graph)
    grounds = view.grounds(graph.estimates.values())
    grounds.unseen = grounds.unseen and bool(graph.having(TIP))
    proved = graph.state_of(graph.start) & SOLVED != 0 and not isinstance(graph, Inflated)
    return run.result(found, graph.bound, grounds, findings, proved=proved, reason=reason)


def check_recursive(run: Run) -> None:
    """Refuse shared cost, for which the best base says nothing of the best solution."""
    measure = run.view.measure
    if not measure.is_recursive:
        raise ProblemError(
            f"{run.algorithm} needs a recursive measure; use solve for {measure.name!r}"
        )


def marked_base(graph: TopDown) -> Base:
    """Return the best base, with its tips in the order in which they would be chosen."""
    base = graph.view.base(graph.chosen_links, graph.tip_value)
    base.value = base.estimate
    return base


def _last_base(graph: TopDown) -> Base | None:
    """Finish the revision that a limit may have interrupted."""
    if not graph.state_of(graph.start):
        return None
    graph.restore_tips()
    return marked_base(graph) if graph.has_value(graph.start) else None
