"""Runs the kernel's best-first loop, and makes a result of what it found."""

from typing import Any

from andor.kernel.array_search import ArraySearch
from andor.kernel.best_first import BestFirst
from andor.kernel.flags import CLOSED, EXPANDED, GOAL, LEAF, OPEN
from andor.kernel.hash_search import HashSearch
from andor.kernel.index_view import IndexView
from andor.kernel.pacer import Pacer
from andor.kernel.ranking import Strategy
from andor.kernel.route import Route
from andor.kernel.spaces import QuickSpace, Space, space_of
from andor.model.attributes import Node
from andor.model.graphs import Listing
from andor.model.query import Options, no_estimate
from andor.model.views.view import View
from andor.paths.outcome import base_of, explored_listing, path_result
from andor.paths.recorder import Recorder, recorder_for
from andor.results.bases import Base
from andor.results.result import Findings, Result
from andor.results.trees import TraversalTree, tree_of
from andor.support.collector import without_full_collections
from andor.support.limits import Stop
from andor.support.numbers import INF, exceeds


def new_search(
    view: View, strategy: Strategy, backward: bool = False, pacer: Pacer | None = None
) -> BestFirst:
    """Set the loop up on the quickest source of successors that the problem allows."""
    informed = view.query.h is not no_estimate
    # Only a comparison of g picks the cheapest of parallel links. The plain space merges them.
    if strategy.ancestors >= 0 or strategy.ranks_paths:
        return HashSearch(Space(view, informed, backward), strategy, Pacer(view.budget, True))
    if type(view) is IndexView and not view.index.exact:
        calls_back = (view.is_goal is not None and view.goals is None) or (
            informed and callable(view.h)
        )
        pacer = pacer or Pacer(view.budget, calls_back)
        return ArraySearch(QuickSpace(view, informed, backward), strategy, pacer)
    pacer = pacer or Pacer(view.budget, True)
    return HashSearch(space_of(view, informed, backward), strategy, pacer)


def best_first(
    algorithm: str,
    view: View,
    strategy: Strategy,
    options: Options,
    admissible: bool = False,
    **settings: Any,
) -> Result:
    """Run a strategy. An ``admissible`` one selects a cheapest goal first."""
    search = new_search(view, strategy)
    recorder = search.observer = recorder_for(algorithm, settings, options) if options else None
    goal, reason = -1, None
    try:
        search.add_start(view.start)
        if recorder is None:
            goal = search.run()
        else:
            with without_full_collections:  # a trace is many small objects
                goal = search.run()
    except Stop as stop:
        reason = stop.reason
    finally:
        search.release()
    return conclude(algorithm, search, goal, reason, admissible, recorder)


def conclude(
    algorithm: str,
    search: BestFirst,
    goal: int,
    reason: str | None,
    admissible: bool,
    recorder: Recorder | None,
) -> Result:
    """Make the result of a run that selected ``goal``, or -1 for none."""
    route, value = None, None
    lower_bound: Any = 0
    if goal >= 0:
        route, value = search.route(goal), search.f_of(goal)
        if search.strategy.by_depth and search.reason is None and search.ranking is None:
            # No path has fewer links, and every link above this level has been seen.
            links, cost = search.depth_of(goal), route.cost()
            least = links * search.least_weight if links else 0
            admissible = not exceeds(cost, least, 1e-13 if isinstance(cost, float) else 0)
    if (goal < 0 or not admissible) and search.size:
        # Some node of a cheapest path is OPEN with its least g, unless that path was given up.
        best = search.most_promising()
        lower_bound = min(search.lost, search.estimate(best) if best >= 0 else INF)
    remains = _Remains(search, goal, route)
    return path_result(
        algorithm,
        search.space.view,
        route,
        admissible,
        lower_bound,
        reason or (search.reason if route is None else None),
        value,
        search.reopened,
        Findings(
            explored=remains.explored,
            tree=remains.tree,
            base=remains.base,
            dead_ends=remains.leaves,
        ),
        recorder,
    )


class _Remains:
    """Reads the large parts of a result from a finished run."""

    __slots__ = ("goal", "route", "search")

    def __init__(self, search: BestFirst, goal: int, route: Route | None) -> None:
        self.search = search
        self.goal = goal
        self.route = route

    def explored(self) -> Listing:
        search = self.search
        nodes = list(map(search.state, search.having(EXPANDED)))
        if self.route is not None:  # a bidirectional search expanded its far half from the goal
            nodes += self.route.nodes()[:-1]
        return explored_listing(search.space.view, nodes, self.route)

    def leaves(self) -> list[Node]:
        return list(dict.fromkeys(map(self.search.state, self.search.having(LEAF))))

    def tree(self) -> TraversalTree:
        search = self.search
        return tree_of(
            (search.arrival(node) for node in range(search.size) if search.depth_of(node) >= 0),
            set(map(search.place, search.having(OPEN))),
            set(map(search.place, search.having(CLOSED))),
            search.place(self.goal) if self.goal >= 0 else None,
        )

    def base(self) -> Base | None:
        search = self.search
        if self.goal >= 0 or not (waiting := search.having(OPEN)):
            return None
        node = search.current if search.current in waiting else min(waiting, key=search.f_of)
        is_goal = bool(search.flags_of(node) & GOAL)
        return base_of(search.space.view, search.route(node), is_goal, search.f_of(node))
