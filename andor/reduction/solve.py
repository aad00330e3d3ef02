"""The front door: the cheapest solution, by the best method for the problem."""

from functools import partial
from typing import Unpack

from andor.kernel.index_view import IndexView, indexed
from andor.model.attributes import Node
from andor.model.measures import MeasureLike
from andor.model.query import Goal, Options, is_observed, no_estimate, read_options
from andor.model.views.callbacks import CallbackView
from andor.model.views.forms import AnyProblem, view_of
from andor.model.views.view import View
from andor.paths.best_first_run import best_first
from andor.paths.informed import BY_G_PLUS_H
from andor.reduction.ao_star import ExpectedCostOnCycle, run_ao_star
from andor.reduction.exact import solve_bottom_up, whole_listing
from andor.reduction.outcome import empty_result
from andor.results.result import Result
from andor.support.errors import NegativeCost
from andor.support.limits import Stop
from andor.support.numbers import INF


def solve(
    problem: AnyProblem,
    start: Node = None,
    goal: Goal = None,
    *,
    measure: MeasureLike | None = None,
    **options: Unpack[Options],
) -> Result:
    """Find the cheapest solution graph under a measure: "sum", "max", "expected" or "shared".

    A listed graph is checked whole and solved exactly, whatever h says. A problem given by
    callbacks is searched with its h, by A*, AO* or LAO*.

    >>> import andor
    >>> lamp = andor.AndOrGraph(start="lamp")
    >>> _ = lamp.add_rule("lamp", {"led": 3, "cell": 1}, cost=1)
    >>> lamp.add_goal("led", cost=2)
    >>> lamp.add_goal("cell", cost=4)
    >>> result = andor.solve(lamp)
    >>> result.cost, result.shopping_list
    (11, {'led': 3, 'cell': 1})
    """
    query, budget = read_options(start, goal, options, measure)
    view = view_of(problem, query, budget)
    try:
        if not view.listed:
            try:
                return _search(view, options)
            except NegativeCost:
                pass  # no search can stop early now, so list it all
        return _solve_listed(indexed(view), options)
    except Stop as stop:
        return empty_result("solve", view, stop.reason, -INF)
    finally:
        budget.hide_progress()


def _search(view: View, options: Options) -> Result:
    if isinstance(view, CallbackView) and view.problem.kind is None and type(view.measure) is str:
        return _cheapest_path("astar", view, options)
    if view.measure == "shared":
        from andor.shared.run import solve_shared

        return solve_shared(view)
    if view.measure == "expected":
        from andor.expected.lao_star import run_lao_star

        return run_lao_star(view, options)
    return run_ao_star("ao_star", view, options)


def _solve_listed(view: IndexView, options: Options) -> Result:
    index = view.index
    if view.distances is None or view.query.h is not None:
        view.query.h = view.h = no_estimate
    if type(view.measure) is str and not (index.has_and or index.negative or index.has_tips):
        result = _cheapest_path(
            "uniform_cost" if view.distances is None else "astar", view, options
        )
    elif view.measure == "shared":
        return _search(view, options)
    elif is_observed(options):
        try:  # the bottom-up loop has no steps to show
            return run_ao_star("ao_star", view, options)
        except ExpectedCostOnCycle:
            return _search(view, options)
    elif (solved := solve_bottom_up(view)) is not None:
        return solved
    else:
        from andor.expected.policies import solve_expected

        return solve_expected(view)
    result.findings.explored = partial(whole_listing, view)
    return result


def _cheapest_path(algorithm: str, view: View, options: Options) -> Result:
    # With OR nodes only, the built-in measures all agree.
    result = best_first(algorithm, view, BY_G_PLUS_H, options, admissible=True)
    result.measure = view.measure
    return result
