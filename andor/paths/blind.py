"""Searches that use no heuristic and count links, not costs."""

from itertools import count
from typing import Any, Unpack

from andor.kernel.index_view import indexed
from andor.kernel.ranking import WHOLE_PATH, Strategy
from andor.model.attributes import Node
from andor.model.query import Goal, Options
from andor.model.views.forms import AnyProblem
from andor.model.views.view import View
from andor.paths.best_first_run import best_first
from andor.paths.depth_first_run import DepthFirstRun, Repeats, check_repeats
from andor.paths.outcome import path_view
from andor.results.result import Result
from andor.support.limits import Stop
from andor.support.numbers import check_whole

# A self-loop repeats the parent, and a step straight back the one above it.
_ANCESTORS = {"none": 0, "parent": 2, "path": WHOLE_PATH, "all": -1}


def breadth_first(
    problem: AnyProblem,
    start: Node = None,
    goal: Goal = None,
    *,
    repeats: Repeats | None = None,
    **options: Unpack[Options],
) -> Result:
    """Find a path with the fewest links.

    ``repeats`` says which repeated states are dropped: "none", the "parent", those on the "path",
    or "all" (the default). The result is ``optimal`` only if no path can cost less.
    """
    repeats = check_repeats(repeats, "all")
    strategy = Strategy(0, 0, 1, reopens=False, bounded=False, ancestors=_ANCESTORS[repeats])
    view = path_view(problem, start, goal, options, informed=False)
    return best_first("breadth_first", view, strategy, options, repeats=repeats)


def depth_first(
    problem: AnyProblem,
    start: Node = None,
    goal: Goal = None,
    *,
    max_depth: int | None = None,
    repeats: Repeats | None = None,
    **options: Unpack[Options],
) -> Result:
    """Find some path of at most ``max_depth`` links, trying successors in their order.

    ``repeats`` is as for :func:`breadth_first`; under a depth limit its default is "path".
    """
    repeats = check_repeats(repeats, "all" if max_depth is None else "path")
    view = path_view(problem, start, goal, options, informed=False)
    with DepthFirstRun("depth_first", view, options, repeats, max_depth=max_depth) as run:
        run.search.max_depth = _check_depth(max_depth)
        if not run.search.run(view.start) and run.search.cut_off:
            raise Stop("max_depth")
    return run.result(proved=False, lower_bound=0)


def iterative_deepening(
    problem: AnyProblem,
    start: Node = None,
    goal: Goal = None,
    *,
    max_depth: int | None = None,
    repeats: Repeats | None = None,
    **options: Unpack[Options],
) -> Result:
    """Find a path with the fewest links in little memory, by ever deeper depth-first passes.

    ``repeats`` is as for :func:`breadth_first`; its default is "path".
    """
    repeats, deepest = check_repeats(repeats, "path"), _check_depth(max_depth)
    view = path_view(problem, start, goal, options, informed=False)
    lower_bound = 0
    with DepthFirstRun("iterative_deepening", view, options, repeats) as run:
        search = run.search
        for depth in count():
            search.max_depth = depth
            if search.run(view.start) or not search.cut_off:
                break
            if depth == deepest:
                raise Stop("max_depth")
        if search.best is not None and search.reason is None:
            lower_bound = _least_cost(view, depth)
    return run.result(proved=run.search.best_cost <= lower_bound, lower_bound=lower_bound)


def _check_depth(max_depth: int | None) -> int:
    return -1 if max_depth is None else min(check_whole(max_depth, 0, "max_depth"), WHOLE_PATH)


def _least_cost(view: View, links: int) -> Any:
    """Bound the cost of so many links. The last pass saw only some, so the graph has to say."""
    if not view.listed or not links:
        return 0
    index = indexed(view).index
    if index.negative or index.exact:
        return 0
    return links * (index.least_weight if index.floats else int(index.least_weight))
