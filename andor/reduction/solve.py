"""The front door: the cheapest solution, by the best method for the problem."""

from functools import partial
from pkgutil import resolve_name
from typing import Unpack

from andor.kernel.graph.index_view import IndexView, growing, indexed
from andor.kernel.paths.ranking import Ranking
from andor.kernel.paths.search import SMALL
from andor.model.attributes import Node
from andor.model.exploration import explored_listing
from andor.model.measures import MeasureLike
from andor.model.query import Goal
from andor.model.views.callbacks import CallbackView
from andor.model.views.forms import AnyProblem
from andor.model.views.view import View
from andor.paths.best_first import best_first
from andor.reduction.ao_star import run_ao_star
from andor.reduction.bottom_up import solve_bottom_up
from andor.results.result import Result
from andor.results.run import Options, Run
from andor.support.errors import NegativeCost
from andor.support.limits import UNLIMITED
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
    callbacks is searched with its h, by A*, AO* or LAO*; a small one without h is listed.

    >>> import andor
    >>> lamp = andor.AndOrGraph(start="lamp")
    >>> _ = lamp.add_rule("lamp", {"led": 3, "cell": 1}, cost=1)
    >>> lamp.add_goal("led", cost=2)
    >>> lamp.add_goal("cell", cost=4)
    >>> result = andor.solve(lamp)
    >>> result.cost, result.shopping_list
    (11, {'led': 3, 'cell': 1})
    """
    run = Run("solve", problem, start, goal, options, measure)
    view = run.view
    with run:
        view = read_if_small(view)
        if not view.listed and _is_state_space(run.view):
            try:
                return _cheapest_path(run, run.view)
            except NegativeCost:
                run.hand_over("solve")
                view = indexed(view)  # no search can stop early now
    if run.reason is not None:
        return run.result()
    if isinstance(view, IndexView) and view.listed:
        if not view.h_is_proved:
            view.forget_h()
        index = view.index
        if view.measure.is_numeric and not (index.has_and or index.negative or index.has_tips):
            return _with_whole_graph(_cheapest_path(run, view), view)
    result: Result = resolve_name(view.measure.solver)(run, view)
    return result


def read_if_small(view: View) -> View:
    """Index a graph. Without h or limits, read small callbacks too: a negative cost could hide."""
    budget = view.budget
    if view.listed:
        return indexed(view)
    if view.has_h() or budget.deadline < INF or budget.max_expansions < UNLIMITED:
        return view
    view = growing(view)
    view.read_rest(SMALL)
    return view


def solve_recursive(run: Run, view: View) -> Result:
    """Solve bottom up; or by AO*, which reads what it needs and has steps to show and count."""
    if not (isinstance(view, IndexView) and view.listed):
        run.hand_over("ao_star")
        return run_ao_star(run, view)
    if run.is_observed or run.budget.max_expansions < view.index.size:
        run.hand_over("ao_star")
        return _with_whole_graph(run_ao_star(run, view), view)
    return solve_bottom_up(run, view)


def _is_state_space(view: View) -> bool:
    return isinstance(view, CallbackView) and view.problem.kind is None and view.measure.is_numeric


def _cheapest_path(run: Run, view: View) -> Result:
    # With OR nodes only, the numeric measures all agree.
    run.hand_over("astar" if view.has_h() or not view.listed else "uniform_cost", view)
    return best_first(run, Ranking(), True, selects_by="g + h")


def _with_whole_graph(result: Result, view: View) -> Result:
    if result.reason is None:
        result.findings.explored = partial(explored_listing, view, view.nodes())
    return result
