"""Depth-first searches under a bound on g + h, which find a cheapest path in little memory."""

from typing import Any, Unpack

from andor.kernel.paths.depth_first import Repeats
from andor.model.attributes import Node
from andor.model.query import Goal
from andor.model.views.forms import AnyProblem
from andor.paths.path_run import check_repeats, depth_first_loop, path_result
from andor.results.result import Result
from andor.results.run import Options, Run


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
    search, view = depth_first_loop(run, repeats, bounds="f"), run.view
    bound: Any = 0
    with run:
        search.refuse_negatives()
        attributes = view.attributes(view.start)
        bound = attributes["cost"] if attributes["goal"] else view.estimate(view.start, attributes)
        while not search.run(bound=bound) and search.cut_off:
            bound = search.next_bound
    return path_result(run, search, search.selected, True, bound)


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
    search = depth_first_loop(run, check_repeats(repeats, "path"), bounds="cost")
    with run:
        search.refuse_negatives()
        search.run()
    return path_result(run, search, None if run.reason else search.selected, True)
