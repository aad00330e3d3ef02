"""A* and its nearest relatives. Each is a priority given to the one best-first loop."""

from collections.abc import Callable
from functools import partial
from typing import Any, Unpack

from andor.kernel.ranking import WHOLE_PATH, Strategy
from andor.model.attributes import Node
from andor.model.query import Goal, Options
from andor.model.views.forms import AnyProblem
from andor.paths.best_first_run import best_first
from andor.paths.outcome import path_view
from andor.paths.path_ranking import PathRanking
from andor.results.bases import Path
from andor.results.result import Result
from andor.support.errors import ProblemError
from andor.support.numbers import Number, check_at_least, check_positive
from andor.support.wording import quote

BY_G_PLUS_H = Strategy()
_BY_H = Strategy(by_g=0, reopens=False, bounded=False)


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
    strategy = BY_G_PLUS_H
    if inflate != 1:
        inflate = check_at_least(check_positive(inflate, "inflate"), 1, "inflate")
        strategy = Strategy(by_h=inflate)
    view = path_view(problem, start, goal, options)
    return best_first("astar", view, strategy, options, inflate == 1, inflate=inflate)


def uniform_cost(
    problem: AnyProblem, start: Node = None, goal: Goal = None, **options: Unpack[Options]
) -> Result:
    """Find a cheapest path by Dijkstra's algorithm, which ranks by g and ignores h."""
    view = path_view(problem, start, goal, options, informed=False)
    return best_first("uniform_cost", view, BY_G_PLUS_H, options, admissible=True)


def greedy(
    problem: AnyProblem, start: Node = None, goal: Goal = None, **options: Unpack[Options]
) -> Result:
    """Find some path by always expanding the node with the least h."""
    return best_first("greedy", path_view(problem, start, goal, options), _BY_H, options)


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
    if f is not None and not callable(f):
        raise ProblemError(f"f must be a function of the path, not {quote(f)}")
    strategy = Strategy(
        delayed=delayed,
        bounded=delayed,
        ancestors=-1 if discard else WHOLE_PATH,
        ranking=None if f is None else partial(PathRanking, f=f),
        ranks_paths=f is not None,
    )
    view = path_view(problem, start, goal, options)
    settings = {"delayed": delayed, "discard": discard} | ({} if f is None else {"f": "custom"})
    return best_first("bf_star", view, strategy, options, bool(delayed) and f is None, **settings)
