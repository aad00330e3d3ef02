"""The cost of every node at once: to the goals, or from the start."""

from array import array
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from math import nan
from typing import Any

import networkx as nx

from andor.kernel.column import Column, column_of
from andor.kernel.flags import CLOSED, TIP
from andor.kernel.graph.forms import reader_for
from andor.kernel.graph.ids import Ids
from andor.kernel.graph.index_view import IndexView, growing, indexed
from andor.kernel.pacer import Pacer
from andor.kernel.paths.dijkstra import Dijkstra, Unusual
from andor.kernel.paths.ranking import Ranking
from andor.model.attributes import Node
from andor.model.listings import is_tip
from andor.model.measures import MeasureLike
from andor.model.query import Goal, Weight
from andor.model.views.callbacks import CallbackView
from andor.model.views.forms import AnyProblem
from andor.model.views.view import View
from andor.paths.path_run import begin_paths, best_first_loop
from andor.reduction.bottom_up import new_values
from andor.results.run import Run, question
from andor.support.errors import ProblemError
from andor.support.limits import UNLIMITED
from andor.support.wording import quote

_SHOWN = 10  # entries in a repr


class CostTable(Column, Mapping[Node, Any]):
    """A read-only mapping from nodes to costs."""

    __slots__ = ()

    def __repr__(self) -> str:
        entries = [f"{quote(node)}: {cost!r}" for node, cost in islice(self.items(), _SHOWN)]
        more = [f"... {len(self) - _SHOWN:,} more"] * (len(self) > _SHOWN)
        return "{" + ", ".join(entries + more) + "}"

    def __reduce__(self) -> tuple[Any, ...]:
        return CostTable, self.fields


def costs(
    problem: AnyProblem,
    goal: Goal = None,
    *,
    measure: MeasureLike | None = None,
    start: Node = None,
    weight: Weight = "weight",
    without: Iterable[Node] = (),
    time_limit: float | None = None,
    max_memory: int | None = None,
) -> Mapping[Node, Any]:
    """Map every node to the cost of its cheapest solution, or to inf: a cost roll-up, or h*.

    Of callbacks, and with ``start``, these are the nodes that the start reaches. Nothing beyond a
    goal is listed, unless the start is one. The mapping is read-only, and can be passed as ``h``.

    >>> import andor
    >>> lamp = andor.AndOrGraph()
    >>> lamp.add_and("lamp", {"led": {"count": 3}, "cell": {"count": 1}})
    >>> lamp.add_or("torch", ["wick"])
    >>> lamp.add_goal("led", cost=2)
    >>> lamp.add_goal("cell", cost=4)
    >>> andor.costs(lamp)
    {'lamp': 10, 'led': 2, 'cell': 4, 'torch': inf, 'wick': inf}
    """
    is_whole = start is None
    if is_whole and isinstance(problem, nx.Graph):
        start = next(iter(problem), None)  # its own may have been left out of a subgraph
    options = question(weight, without, time_limit, max_memory)
    run = Run("costs", problem, start, goal, options, measure, needs_start=False)
    view = run.view
    if not view.measure.is_recursive:
        raise ProblemError(
            f"under the measure {view.measure.name!r} a node has no cost of its own, as that "
            "depends on what else is made; solve for each start",
        )
    view.forget_h()
    with run:
        if isinstance(view, CallbackView) and view.problem.kind is None and view.measure.is_numeric:
            with suppress(Unusual):
                return _by_dijkstra(view, backward=True)
        whole = growing(view)
        whole.read_rest(past_goals=not view.listed and view.attributes(view.start)["goal"])
        return _bottom_up(run, whole, is_whole or not view.listed)
    raise run.limit_error()


def distances(
    problem: AnyProblem,
    start: Node = None,
    *,
    weight: Weight = "weight",
    without: Iterable[Node] = (),
    time_limit: float | None = None,
    max_memory: int | None = None,
) -> Mapping[Node, Any]:
    """Map each node of a state space that the start reaches to its least g, nearest first.

    Goals do not end it. The mapping is read-only.

    >>> import andor, networkx as nx
    >>> andor.distances(nx.path_graph("abcd"), "b")
    {'b': 0, 'a': 1, 'c': 1, 'd': 2}
    """
    run = Run("distances", problem, start, [], question(weight, without, time_limit, max_memory))
    run.view.forget_h()
    begin_paths(run, {})
    most = UNLIMITED
    if isinstance(problem, nx.Graph) and not callable(weight):
        most = len(problem) // 16  # past that, it pays to read the whole in the order of its dicts
    with run:
        with suppress(Unusual):
            return _by_dijkstra(run.view, backward=False, most=most)
        return _by_best_first(run)
    raise run.limit_error()


def _by_dijkstra(view: View, backward: bool, most: int = UNLIMITED) -> CostTable:
    """Search an index, or else what the start reaches. Past ``most`` nodes, index the whole."""
    search = Dijkstra(Pacer(view.budget, not isinstance(view, IndexView)), backward)
    if isinstance(view, IndexView):
        search.borrow(view.index, view.id_of(view.start), [*map(view.id_of, view.without)])
    elif not search.read(reader_for(view), most):
        with suppress(ProblemError, Unusual):  # which may lie where the start does not reach
            return _by_dijkstra(indexed(view), backward)
        return _by_dijkstra(view, backward)
    return CostTable(*search.run().fields)


def _by_best_first(run: Run) -> CostTable:
    search = best_first_loop(run, None, Ranking())
    search.add_start(run.view.start)
    search.run()
    if search.lost:
        raise _unexpanded(search.state(search.having(TIP)[0]), "what lies beyond it")
    reached = sorted(search.having(CLOSED), key=search.g_of)
    ids = Ids(len(reached))
    for node in reached:
        ids.add(search.state(node))
    return _table(ids, range(len(reached)), [*map(search.g_of, reached)])


def _bottom_up(run: Run, view: IndexView, is_whole: bool) -> CostTable:
    index = view.index
    if not index.size:
        return _table(index.ids, (), [])
    is_whole = is_whole or view.attributes(view.start)["goal"]
    reach = array("i", range(index.size)) if is_whole else new_values(view).reach()
    view = view.over(reach)
    if index.has_tips:
        for tip in sorted(set(index.having(TIP)).intersection(reach)):
            if is_tip(view.attributes(index.ids.nodes[tip])):
                raise _unexpanded(index.ids.nodes[tip], "its cost")
    if view.measure.may_loop:
        from andor.expected.solve import all_expected_costs

        return _table(index.ids, reach, all_expected_costs(run, view))
    values = new_values(view)
    values.solve(trust_tips=False, whole=True)
    return CostTable(*column_of(values, reach).fields)


def _table(ids: Ids, order: Sequence[int], values: list[Any]) -> CostTable:
    has_entry = array("d", [nan]) * ids.size
    for node in order:
        has_entry[node] = 0
    return CostTable(ids, order, has_entry, False, values)


def _unexpanded(node: Node, what: str) -> ProblemError:
    return ProblemError(
        f"node {quote(node)} is unexpanded, so {what} is unknown; expand it, or pass without=[...]"
    )
