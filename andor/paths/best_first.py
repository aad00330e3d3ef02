"""BF*, and A* and its nearest relatives as special cases. Each gives the one loop its f."""

from collections.abc import Callable
from typing import Any, Unpack

from andor.kernel.flags import NO_NODE
from andor.kernel.paths.best_first import BestFirst
from andor.kernel.paths.path_table import KEEP_CLOSED, REOPEN, WHOLE_PATH
from andor.kernel.paths.ranking import Ranking
from andor.model.attributes import Node
from andor.model.query import Goal
from andor.model.views.forms import AnyProblem
from andor.paths.path_ranking import PathRanking
from andor.paths.path_run import PathRun
from andor.results.bases import Path
from andor.results.result import Result
from andor.results.run import Options, Run
from andor.support.errors import check_function
from andor.support.numbers import Number, check_at_least, check_positive


def best_first(
    path_run: PathRun,
    f: Ranking,
    is_admissible: bool = False,
    repeats: int = REOPEN,
    delayed: bool = True,
) -> Result:
    """Run BF*. With an admissible f, the first goal that it selects is a cheapest."""
    search = path_run.best_first(f, repeats, delayed)
    return path_run.result(search, search.route(select_goal(path_run, search)), is_admissible)


def select_goal(path_run: PathRun, search: BestFirst) -> int:
    """Put the start on OPEN and search. Return the goal that is selected, or else NO_NODE."""
    with path_run.run:
        try:
            path_run.refuse_negatives(search)
            search.add_start(path_run.view.start)
            return search.run()
        finally:
            search.release()
    return NO_NODE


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
    settings = {"selects_by": "g + h"} if f is None else {"selects_by": "f", "f": "custom"}
    path_run = PathRun(run, delayed=delayed, discard=discard, **settings)
    ranking = Ranking() if f is None else PathRanking(f)
    repeats = REOPEN if discard else WHOLE_PATH
    return best_first(path_run, ranking, bool(delayed) and f is None, repeats, bool(delayed))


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
    run = PathRun(Run("astar", problem, start, goal, options), selects_by="g + h", inflate=inflate)
    return best_first(run, Ranking(by_h=inflate), is_admissible=inflate == 1)


def uniform_cost(
    problem: AnyProblem, start: Node = None, goal: Goal = None, **options: Unpack[Options]
) -> Result:
    """Find a cheapest path by Dijkstra's algorithm, which ranks by g and ignores h."""
    run = Run("uniform_cost", problem, start, goal, options)
    run.view.forget_h()
    return best_first(PathRun(run, selects_by="g + h"), Ranking(), is_admissible=True)


def greedy(
    problem: AnyProblem, start: Node = None, goal: Goal = None, **options: Unpack[Options]
) -> Result:
    """Find some path by always expanding the node with the least h."""
    run = PathRun(Run("greedy", problem, start, goal, options), selects_by="h")
    return best_first(run, Ranking(by_g=0), repeats=KEEP_CLOSED)
