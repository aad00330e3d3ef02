"""Searches that find a cheapest path while holding only one path and its siblings."""

from typing import Any, Unpack

from andor.model.attributes import Node
from andor.model.query import Goal, Options
from andor.model.views.forms import AnyProblem
from andor.paths.depth_first_run import DepthFirstRun, Repeats, check_repeats
from andor.paths.outcome import path_view
from andor.results.result import Result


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
    view = path_view(problem, start, goal, options)
    bound: Any = 0
    with DepthFirstRun("ida_star", view, options, check_repeats(repeats, "path")) as run:
        search = run.search
        attributes = view.attributes(view.start)
        bound = attributes["cost"] if attributes["goal"] else view.estimate(view.start, attributes)
        search.bound = bound
        while not search.run(view.start) and search.cut_off:
            search.bound = bound = search.next_bound
    return run.cheapest(run.search.lost if run.reason is None else min(bound, run.search.lost))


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
    view = path_view(problem, start, goal, options)
    with DepthFirstRun("branch_and_bound", view, options, check_repeats(repeats, "path")) as run:
        run.search.improving = True
        run.search.run(view.start)
    return run.cheapest(run.search.least_open() if run.search.pacer.generated else 0)
