"""A problem that is checked and indexed once, for many quick queries."""

from array import array
from collections.abc import Iterable, Mapping, Set
from fractions import Fraction
from functools import cached_property
from itertools import chain
from typing import Any, cast

import attrs

from andor.kernel.and_or.bottom_up import BottomUp
from andor.kernel.and_or.process import has_cycle
from andor.kernel.and_or.values import Values
from andor.kernel.flags import AND, DOUBLE_LIMIT, GOAL
from andor.kernel.graph.index import Index
from andor.kernel.graph.index_view import IndexView
from andor.kernel.graph.indexer import Indexer
from andor.kernel.graph.landmarks import Landmarks, farthest
from andor.kernel.graph.reader import Reader
from andor.kernel.pacer import Pacer
from andor.kernel.paths.array_search import ArraySearch
from andor.kernel.paths.path_table import REOPEN
from andor.kernel.paths.ranking import Ranking
from andor.kernel.paths.search import and_node_error
from andor.model.attributes import Attributes, Links, Node
from andor.model.coupling import COUPLING
from andor.model.exploration import Exploration
from andor.model.measures import MeasureLike, measure_of
from andor.model.measures.base import CostMeasure
from andor.model.measures.built_in import UNSTATED, Sum
from andor.model.problems import Heuristic
from andor.model.query import Query, Weight, no_estimate, picklable
from andor.model.views.forms import AnyProblem, Snapshot, view_of
from andor.model.views.view import View
from andor.support.errors import ProblemError, limit_error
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


@attrs.define(eq=False)
class _Snapshot:
    """All that is kept of a problem. ``reach`` lists the nodes below its start."""

    index: Index
    start: Node
    measure: MeasureLike | None
    h: Heuristic | None
    weight: Weight
    unused_weights: list[str] | None
    reach: "array[int] | None" = None
    distances: _Distances | None = None
    presentation: Mapping[str, Any] = attrs.Factory(dict)
    coupled: bool = False  # it has by-products, tools or run limits


class _SnapshotView(IndexView):
    """A query on a snapshot. With landmarks, those are its h."""

    def __init__(
        self, kept: _Snapshot, index: Index, query: Query, budget: Budget, spares: list[Any]
    ) -> None:
        super().__init__(query, budget)
        self._kept, self.index, self.spares = kept, index, spares
        self.presentation = kept.presentation
        self._apply_query(kept.start, kept.measure, kept.h)
        if index is kept.index and query.start is query.goal is None and not self.without:
            self.reach = kept.reach
        if kept.distances is not None and query.h is None and self.measure.is_numeric:
            self.h, self.h_is_proved = self._landmark_estimate, True

    def nodes_with(self, keys: frozenset[str]) -> list[Node]:
        pairs = zip(self.nodes(), self.index.attributes, strict=False)
        return [node for node, given in pairs if not keys.isdisjoint(given)]

    def guard(self, roots: Iterable[Node]) -> None:
        if self._kept.coupled:  # at once, as the kernel reads no attributes of an index
            self.guarded = roots
            self._check_coupling()

    def _own_goals(self) -> Set[Node]:
        return {self.index.ids.nodes[goal] for goal in self.index.having(GOAL)}

    def _has_own_weights(self) -> bool:
        return False  # it has only those that it was prepared with

    def unused_weights(self) -> list[str] | None:
        return self._kept.unused_weights

    def landmarks(self) -> Landmarks | None:
        return self._landmarks if self.h_is_proved and self.has_h() else None

    @cached_property
    def _landmarks(self) -> Landmarks:
        return cast(_Distances, self._kept.distances).towards(self.goal_ids())

    def _landmark_estimate(self, node: Node) -> Any:
        bound = self._landmarks.estimate(self.id_of(node))
        return bound if bound == INF else cast(_Distances, self._kept.distances).number_type(bound)


class Prepared(Snapshot):
    """What :func:`prepare` returns. Every search takes it, from any number of threads."""

    def __init__(self, kept: _Snapshot) -> None:
        self._kept = kept
        self._indexes: dict[object, Index] = {}  # for measures that read the links otherwise
        self._spares: list[Any] = []

    def view(self, query: Query, budget: Budget) -> View:
        kept = self._kept
        if query.weight != "weight" and query.weight != kept.weight:
            raise ProblemError(
                f"a snapshot keeps its weights; pass weight={quote(query.weight)} to prepare"
            )
        measure = kept.measure if query.measure is None else query.measure
        index = kept.index if measure is None else self._index_for(measure_of(measure))
        return _SnapshotView(kept, index, query, budget, self._spares)

    def _index_for(self, measure: CostMeasure) -> Index:
        index = self._kept.index
        factor = measure.factor or "count"
        fits = factor == self._factor or not (index.has_and or (index.extras and factor != "count"))
        reading = (fits or factor, measure.pays_whole_runs and self._has_makes)
        if reading == (True, False):
            return index
        if reading not in self._indexes:
            query = Query(h=no_estimate, measure=measure)
            self._indexes[reading] = _frozen(_SnapshotView(self._kept, index, query, Budget(), []))
        return self._indexes[reading]

    @cached_property
    def _factor(self) -> str | None:
        """The link attribute by which the kept index can be used as it is."""
        stated = self._kept.measure
        if stated is None or not measure_of(stated).may_loop:
            return "count"
        return None if self._kept.index.has_zero_factor() else "p"

    @cached_property
    def _has_makes(self) -> bool:
        return any("makes" in attributes for attributes in self._kept.index.attributes)

    def __len__(self) -> int:
        return self._kept.index.size

    def __contains__(self, node: Node) -> bool:
        return node in self.view(Query(), Budget())

    def __repr__(self) -> str:
        return f"<Prepared: {len(self):,} nodes, {self._kept.index.link_count:,} links>"

    def __reduce__(self) -> tuple[Any, ...]:
        kept = attrs.evolve(self._kept, weight=picklable(self._kept.weight))
        if picklable(kept.h) is not kept.h:  # a lambda, whose values can go in its place
            view = self.view(Query(h=kept.h), Budget())
            kept.h = Exploration(view, view.nodes(), informed=True).estimates
        return Prepared, (kept,)


class _AsGiven(Sum):
    """Checks links as another measure does, and keeps them all for any to read."""

    def __init__(self, stated: CostMeasure) -> None:
        self._stated = stated
        if stated.may_loop:
            self.may_loop, self.factor = True, "p"

    @property
    def public(self) -> Any:
        return self._stated.public

    def merge_parts(
        self, node: Node, child: Node, link: Attributes, twin: Attributes
    ) -> Attributes:
        return self._stated.merge_parts(node, child, link, twin)

    def check_links(self, node: Node, links: Links, is_and: bool) -> Links:
        self._stated.check_links(node, links, is_and)
        return links


def _frozen(view: View, starts: Iterable[Node] = ()) -> Index:
    roots = chain(view.nodes() if view.listed else [view.start], starts)
    index = Indexer(view).read_all(roots)
    index.freeze()
    if index.has_and and not view.measure.may_loop:  # a policy is found without them
        index.link_parents()
    return index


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
    stated = view_of(problem, Query(measure=measure), needs_start=False, coupled=True)
    if stated.listed and max_memory is None:
        max_memory = UNLIMITED
    budget = Budget(time_limit, max_memory=max_memory)
    query = Query(weight=weight, measure=_AsGiven(stated.measure))
    view = view_of(problem, query, budget, needs_start=False, coupled=True)
    h: Heuristic | None = None if view.h == "h" or view.h_is_proved else view.h
    h = no_estimate if view.own_h_misleads else dict(h) if isinstance(h, Mapping) else h
    public = None if stated.measure is UNSTATED else stated.measure.public
    try:
        index = _frozen(view, starts)
        kept = _Snapshot(index, view.start, public, h, weight, view.unused_weights())
        kept.presentation = view.presentation
        kept.coupled = not all(map(COUPLING.isdisjoint, index.attributes))
        if index.has_and and view.start is not None:
            whole = _SnapshotView(kept, index, Query(), budget, [])
            pacer = Pacer(budget, False)
            if not (stated.measure.may_loop and has_cycle(Values(whole, pacer))):
                kept.reach = BottomUp(whole, pacer).reach()
        kept.distances = _measure_landmarks(kept, landmarks, budget) if landmarks else None
    except Stop as stop:
        raise limit_error("prepare", stop.reason) from None
    prepared = Prepared(kept)
    prepared.view(Query(), budget)  # reads the links as the stated measure does
    return prepared


def _measure_landmarks(kept: _Snapshot, count: int, budget: Budget) -> _Distances | None:
    """Choose each landmark as far from the earlier ones as can be, and search from it both ways."""
    index = kept.index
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
    view = _SnapshotView(kept, index, Query(goal=[], h=no_estimate), budget, [])

    def search_from(node: int, backward: bool) -> ArraySearch:
        search = ArraySearch(
            Reader(view, backward), Pacer(budget, False), None, Ranking(), REOPEN, True
        )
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
