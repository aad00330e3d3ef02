"""BF*, and A* and its nearest relatives as special cases. Each gives the one loop its f."""

from collections.abc import Callable
from typing import Any, Unpack

from andor.kernel.flags import NO_NODE
from andor.kernel.paths.best_first import BestFirst
from andor.kernel.paths.path_table import KEEP_CLOSED, REOPEN, WHOLE_PATH
from andor.kernel.paths.ranking import Ranking
from andor.kernel.paths.route import Route
from andor.model.attributes import Node
from andor.model.query import Goal
from andor.model.views.forms import AnyProblem
from andor.paths.path_ranking import PathRanking
from andor.paths.path_run import begin_paths, best_first_loop, path_result
from andor.results.bases import Path
from andor.results.result import Result
from andor.results.run import Options, Run
from andor.support.errors import check_function
from andor.support.numbers import Number, check_at_least, check_positive


def best_first(
    run: Run, f: Ranking, is_admissible: bool, repeats: int = REOPEN, /, **settings: Any
) -> Result:
    """Run BF*. With an admissible f, the first goal that it selects is a cheapest."""
    delayed = bool(settings.get("delayed", True))
    search = best_first_loop(run, begin_paths(run, settings), f, repeats, delayed)
    return path_result(run, search, select_goal(run, search), is_admissible)


def select_goal(run: Run, search: BestFirst) -> Route | None:
    """Put the start on OPEN and search. Return the path to the goal that is selected, if any."""
    goal = NO_NODE
    with run:
        try:
            search.refuse_negatives()
            search.add_start(run.view.start)
            goal = search.run()
        finally:
            search.release()
    return search.route(goal)


def bf_star(
    problem: AnyProblem,
    start: Node = None,
    goal: Goal = None,
    *,
    f: Callable[[Path], Any] | None = None,
    delayed: bool = True,
    discard: bool = True,
    **options: Unpack[Options],
) -> Result:
    """Search best first by any ``f(path)``, which may return any ordered value; g + h by default.

    ``delayed=False`` gives BF, which stops once a goal is generated. ``discard`` keeps one path to
    each node, which is sound only if f is order preserving; without it, every path that repeats no
    node is kept. The winner's f is ``result.value``.

    >>> import andor, networkx as nx
    >>> roads = nx.DiGraph()
    >>> roads.add_weighted_edges_from([("s", "t", 5), ("s", "m", 3), ("m", "t", 4)])
    >>> andor.bf_star(roads, "s", "t", f=lambda path: max(path.weights, default=0)).value
    4
    """
    check_function(f, "f", "the path")
    run = Run("bf_star", problem, start, goal, options)
    settings: dict[str, Any] = {"delayed": delayed, "discard": discard, "selects_by": "g + h"}
    repeats = REOPEN if discard else WHOLE_PATH
    if f is None:
        return best_first(run, Ranking(), bool(delayed), repeats, **settings)
    settings |= {"selects_by": "f", "f": "custom"}
    return best_first(run, PathRanking(f), False, repeats, **settings)


def astar(
    problem: AnyProblem,
    start: Node = None,
    goal: Goal = None,
    *,
    inflate: Number = 1,
    **options: Unpack[Options],
) -> Result:
    """Find a cheapest path by A*, which ranks by g + h and reopens a node when its g falls.

    The path is cheapest if h never overestimates; h need not be consistent. With ``inflate=w`` it
    ranks by g + w·h, which is quicker and costs at most w times the least.

    >>> import andor, networkx as nx
    >>> maze = nx.grid_2d_graph(6, 6)
    >>> result = andor.astar(maze, (0, 0), (5, 5), h=lambda cell: 10 - sum(cell))
    >>> result.cost, result.optimal, result.stats.expanded
    (10, True, 10)
    """
    if inflate != 1:
        inflate = check_at_least(check_positive(inflate, "inflate"), 1, "inflate")
    run = Run("astar", problem, start, goal, options)
    return best_first(run, Ranking(1, inflate), inflate == 1, selects_by="g + h", inflate=inflate)


def uniform_cost(
    problem: AnyProblem, start: Node = None, goal: Goal = None, **options: Unpack[Options]
) -> Result:
    """Find a cheapest path by Dijkstra's algorithm, which ranks by g and ignores h."""
    run = Run("uniform_cost", problem, start, goal, options)
    run.view.forget_h()
    return best_first(run, Ranking(), True, selects_by="g + h")


def greedy(
    problem: AnyProblem, start: Node = None, goal: Goal = None, **options: Unpack[Options]
) -> Result:
    """Find some path by always expanding the node with the least h."""
    run = Run("greedy", problem, start, goal, options)
    return best_first(run, Ranking(by_g=0), False, KEEP_CLOSED, selects_by="h")
