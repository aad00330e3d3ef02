"""Searches that use no heuristic and count links, not costs."""

from itertools import count
from typing import Unpack

from andor.kernel.buffers import typed
from andor.kernel.graph.index_view import indexed
from andor.kernel.paths.depth_first import Repeats
from andor.kernel.paths.path_table import KEEP_CLOSED, WHOLE_PATH
from andor.kernel.paths.ranking import Ranking
from andor.kernel.paths.route import Route
from andor.model.attributes import Node
from andor.model.query import Goal
from andor.model.views.forms import AnyProblem
from andor.paths.best_first import select_goal
from andor.paths.path_run import (
    begin_paths,
    best_first_loop,
    check_repeats,
    depth_first_loop,
    path_result,
)
from andor.results.result import Result
from andor.results.run import Options, Run
from andor.support.limits import Stop
from andor.support.numbers import check_whole, dearer

# A self-loop repeats the parent, and a step straight back the one above it.
_ANCESTORS = {"none": 0, "parent": 2, "path": WHOLE_PATH, "all": KEEP_CLOSED}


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
    run = _blind(Run("breadth_first", problem, start, goal, options))
    observer = begin_paths(run, {"repeats": repeats})
    search = best_first_loop(run, observer, Ranking(0, 0, by_depth=1), _ANCESTORS[repeats])
    route = select_goal(run, search)
    # No path has fewer links, and every link above this level has been seen.
    knows_least = not any(search.lost) and search.ranking is None
    return path_result(run, search, route, knows_least and _is_least(route, search.least_weight))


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
    run = _blind(Run("depth_first", problem, start, goal, options))
    search = depth_first_loop(run, repeats, max_depth=max_depth)
    with run:
        search.refuse_negatives()
        if not search.run(_check_depth(max_depth)) and search.cut_off:
            raise Stop("max_depth")
    return path_result(run, search, search.selected, False, 0)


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
    run = _blind(Run("iterative_deepening", problem, start, goal, options))
    search, least = depth_first_loop(run, repeats, max_depth=max_depth, bounds="depth"), 0.0
    with run:
        search.refuse_negatives()
        for depth in count():
            if search.run(depth) or not search.cut_off:
                break
            if depth == deepest:
                raise Stop("max_depth")
        if search.selected is not None and depth and not search.lost and run.view.listed:
            # The last pass saw only some of the links, so the graph has to say.
            index = indexed(run.view).index
            least = 0 if index.negative or index.exact else index.least_weight
    route = search.selected
    bound = 0 if route is None else typed(least * (len(route.steps) - 1), False)
    return path_result(run, search, route, _is_least(route, least), bound)


def _blind(run: Run) -> Run:
    run.view.forget_h()
    return run


def _is_least(route: Route | None, least_weight: float) -> bool:
    """Say whether a path costs no more than its links would at the least weight."""
    if route is None:
        return False
    links = len(route.steps) - 1
    return not dearer(route.cost(), typed(links * least_weight, False) if links else 0)


def _check_depth(depth: int | None) -> int:
    return WHOLE_PATH if depth is None else min(check_whole(depth, 0, "max_depth"), WHOLE_PATH)
