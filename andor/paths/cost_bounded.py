"""Depth-first searches under a bound on g + h, which find a cheapest path in little memory."""

from typing import Any, Unpack

from andor.kernel.paths.depth_first import Repeats
from andor.model.attributes import Node
from andor.model.query import Goal
from andor.model.views.forms import AnyProblem
from andor.paths.path_run import PathRun, check_repeats
from andor.results.result import Result
from andor.results.run import Options, Run
from andor.support.numbers import INF


def ida_star(
    problem: AnyProblem,
    start: Node = None,
    goal: Goal = None,
    *,
    repeats: Repeats | None = None,
    **options: Unpack[Options],
) -> Result:
    """Find a cheapest path by IDA*: depth-first passes under a rising bound on g + h.

    Each pass raises the bound to the least f that the last one cut off, so it suits problems with
    few distinct costs. ``repeats`` is as for :func:`breadth_first`; its default is "path".
    """
    run, repeats = Run("ida_star", problem, start, goal, options), check_repeats(repeats, "path")
    path_run, view = PathRun(run, repeats=repeats, bounds="f"), run.view
    search = path_run.depth_first(repeats, by_cost=True)
    bound: Any = 0
    with run:
        path_run.refuse_negatives(search)
        attributes = view.attributes(view.start)
        bound = attributes["cost"] if attributes["goal"] else view.estimate(view.start, attributes)
        while not search.run(bound=path_run.bounded(bound)) and search.cut_off:
            bound = search.next_bound
    return path_run.result(search, search.selected, True, bound)


def branch_and_bound(
    problem: AnyProblem,
    start: Node = None,
    goal: Goal = None,
    *,
    repeats: Repeats | None = None,
    **options: Unpack[Options],
) -> Result:
    """Find a cheapest path depth first, cutting off every path that cannot beat the best so far.

    Children are tried by rising g + h. When a limit stops it, it keeps its best solution. In an
    infinite space it needs ``max_cost``. ``repeats`` is as for :func:`breadth_first`; its default
    is "path".
    """
    run = Run("branch_and_bound", problem, start, goal, options)
    repeats = check_repeats(repeats, "path")
    path_run = PathRun(run, repeats=repeats, bounds="cost")
    path_run.bounded(INF)
    search = path_run.depth_first(repeats, by_cost=True, improving=True)
    with run:
        path_run.refuse_negatives(search)
        search.run()
    return path_run.result(search, None if run.reason else search.selected, True)
