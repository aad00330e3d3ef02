"""A problem that is checked and indexed once, for many quick queries."""

from array import array
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

import attrs

from andor.kernel.array_search import ArraySearch
from andor.kernel.bottom_up import BottomUp
from andor.kernel.flags import AND, DOUBLE_LIMIT
from andor.kernel.index import Index
from andor.kernel.index_view import IndexView, index_of
from andor.kernel.landmarks import Landmarks, farthest
from andor.kernel.pacer import Pacer
from andor.kernel.ranking import Strategy
from andor.kernel.spaces import QuickSpace, and_node_error
from andor.model.attributes import Node
from andor.model.measures import MeasureLike, check_measure
from andor.model.query import Query, Weight, no_estimate, picklable
from andor.model.views.forms import AnyProblem, Snapshot, view_of
from andor.model.views.view import View
from andor.support.errors import ProblemError
from andor.support.limits import UNLIMITED, Budget, Stop
from andor.support.numbers import INF, check_whole
from andor.support.wording import quote


@attrs.frozen(eq=False)
class _Distances:
    """The distances between the landmarks and every node; see :class:`Landmarks`."""

    table: "array[float]"
    width: int
    symmetric: bool
    slack: float
    number_type: type

    def towards(self, goals: list[int]) -> Landmarks:
        return Landmarks(self.table, self.width, self.symmetric, self.slack, goals)

    def typed(self, bound: float) -> Any:
        return bound if bound == INF else self.number_type(bound)


class Prepared(Snapshot):
    """What :func:`prepare` returns. Every search takes it, from any number of threads."""

    def __init__(self, index: Index, weight: Weight, distances: _Distances | None) -> None:
        self._index = index
        self._weight = weight
        self._distances = distances
        self._index_by_p: Index | None = None
        self._spares: list[Any] = []

    def view(self, query: Query, budget: Budget) -> View:
        if query.weight != "weight" and query.weight != self._weight:
            raise ProblemError(
                f"a snapshot keeps its weights; pass weight={quote(query.weight)} to prepare"
            )
        view = IndexView(self._index, query, budget)
        if view.measure == "expected" and self._index.has_and:
            if self._index_by_p is None:
                by_p = index_of(IndexView(self._index, Query(measure="expected"), Budget()))
                by_p.freeze()
                by_p.link_parents()
                self._index_by_p = by_p
            view = IndexView(self._index_by_p, query, budget)
        view.spares = self._spares
        if isinstance(view.measure, str):
            view.distances = self._distances
        return view

    def __len__(self) -> int:
        return self._index.size

    def __contains__(self, node: Node) -> bool:
        return node in IndexView(self._index, Query(), Budget())

    def __repr__(self) -> str:
        return f"<Prepared: {len(self):,} nodes, {self._index.link_count:,} links>"

    def __reduce__(self) -> tuple[Any, ...]:
        index = self._index
        if picklable(index.h) is not index.h:  # a lambda, whose values can go in its place
            view = IndexView(index, Query(), Budget())
            nodes = ((node, view.attributes(node)) for node in view.nodes())
            estimates = {n: view.estimate(n, own, None) for n, own in nodes if not own["goal"]}
            index.h = {node: h for node, h in estimates.items() if h is not None}
            self._index_by_p = None
        return Prepared, (self._index, picklable(self._weight), self._distances)


def prepare(
    problem: AnyProblem,
    weight: Weight = "weight",
    landmarks: int = 0,
    *,
    starts: Iterable[Node] = (),
    measure: MeasureLike | None = None,
    time_limit: float | None = None,
    max_memory: int | None = None,
) -> Prepared:
    """Check and index a graph or a finite problem, as a snapshot that later edits do not reach.

    With ``landmarks``, informed searches of a state space get an admissible h for any goal. A
    problem given by callbacks is listed from its start and from ``starts``, past its goals.

    >>> import andor, networkx as nx
    >>> streets = andor.prepare(nx.grid_2d_graph(30, 30), landmarks=4)
    >>> andor.astar(streets, (0, 0), (29, 29)).stats.expanded
    58
    """
    landmarks = check_whole(landmarks, 0, "landmarks")
    budget = Budget(time_limit, max_memory=max_memory)
    view = view_of(problem, Query(weight=weight, measure=measure), budget, needs_start=False)
    if view.listed and max_memory is None:
        budget.max_memory = UNLIMITED
    stated = view.measure if view.measure_stated else None
    if stated == "expected":
        view.measure = "sum"  # keep the outcomes that never happen, for other measures
    try:
        index = index_of(view, starts, past_goals=True)
        index.measure = stated and check_measure(stated)
        index.h = dict(index.h) if isinstance(index.h, Mapping) else index.h
        index.freeze()
        if index.has_and:
            index.link_parents()
            if view.start is not None:
                values = BottomUp(IndexView(index, Query(), budget), Pacer(budget, False))
                values.remember_reach(index.ids.find(view.start))
        distances = _measure_landmarks(index, landmarks, budget) if landmarks else None
    except Stop as stop:
        if stop.reason == "time_limit":
            raise TimeoutError("prepare reached its time_limit") from None
        raise ProblemError(
            "the problem outgrew max_memory while it was listed; prepare needs a finite one"
        ) from None
    prepared = Prepared(index, weight, distances)
    prepared.view(Query(), budget)  # checks the probabilities
    return prepared


def _measure_landmarks(index: Index, count: int, budget: Budget) -> _Distances | None:
    """Choose each landmark as far from the earlier ones as can be, and search from it both ways."""
    if index.has_and:
        raise and_node_error(index.ids.nodes[index.having(AND)[0]])
    if index.negative:
        raise ProblemError("landmarks need weights and costs of at least 0")
    count = min(count, index.size)
    if not count or index.has_tips:  # unknown links could shorten any distance
        return None
    symmetric = index.is_symmetric()
    row = [INF] if symmetric else [INF, -INF]
    width = len(row) * count
    table = array("d", row) * (count * index.size)
    view = IndexView(index, Query(goal=[], h=no_estimate), budget)

    def search_from(node: int, backward: bool) -> ArraySearch:
        search = ArraySearch(QuickSpace(view, False, backward), Strategy(), Pacer(budget, False))
        search.add_start(index.ids.nodes[node])
        search.run()
        search.release()
        return search

    # Landmarks on a small island would help no query on the mainland, so begin on the largest
    # of a few samples.
    seeds = range(0, index.size, max(index.size // 3, 1))
    mainland = max((search_from(seed, not symmetric) for seed in seeds), key=lambda run: run.size)
    to_seed = array("d", [INF]) * index.size
    mainland.write_distances(to_seed, 0, 1, 1)
    landmark, longest, columns = farthest(to_seed, 1, [0]), 0.0, []
    for column in range(0, width, len(row)):
        towards = search_from(landmark, not symmetric)
        longest = max(longest, towards.write_distances(table, column, width, 1))
        if not symmetric:
            away = search_from(landmark, False)
            longest = max(longest, away.write_distances(table, column + 1, width, -1))
        columns.append(column)
        landmark = farthest(table, width, columns)
    if longest >= 1e290:
        return None
    # Whole numbers subtract exactly. Floats do so well enough while the distances are not huge
    # beside the shortest link; otherwise the bounds are lowered by more than rounding can add.
    if index.exact or longest >= DOUBLE_LIMIT:
        return _Distances(table, width, symmetric, longest * 1e-9, Fraction)
    if index.floats:
        slack = 0 if longest <= 1e6 * index.least_weight else longest * 1e-12
        return _Distances(table, width, symmetric, slack, float)
    return _Distances(table, width, symmetric, 0, int)
