"""Trying a search of the user's on many small graphs, and shrinking the one that it fails on."""

import random
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import permutations
from typing import Any, NoReturn

import attrs
import networkx as nx

from andor import verify
from andor.model.graphs import DiGraph, StateSpaceGraph
from andor.model.query import Query
from andor.results.result import Result
from andor.support.errors import ProblemError
from andor.support.limits import Budget
from andor.support.numbers import INF, check_whole
from andor.support.wording import quote
from andor.testing import generation
from andor.testing.efficiency import WatchedGraph, needless_reading

_MAX_WEIGHT = 9
_PATIENCE = 2.0  # seconds of processor time for one tiny graph
_PATIENCE_IN_SHRINKING = 0.05
_SHRUNK = 5  # failures; one alone may shrink into a corner


@attrs.frozen
class _Trial:
    function: Callable[[Any], Any]
    consistent: bool
    efficient: bool


@attrs.frozen
class _Failure:
    graph: DiGraph
    message: str
    error: BaseException | None = None
    wasteful: bool = False  # the answer was right

    def size(self) -> tuple[int, int]:
        return len(self.graph), self.graph.number_of_edges()

    def way(self) -> tuple[type, bool]:
        return type(self.error), self.wasteful


class _NoHalt(BaseException):
    """Interrupts a search that runs on. The search's own ``except Exception`` lets it through."""


def check_search(
    function: Callable[[Any], Any],
    *,
    and_or: bool = False,
    measure: str = "sum",
    acyclic: bool = False,
    consistent: bool = False,
    efficient: bool = False,
    examples: int = 2000,
    max_nodes: int = 8,
    seed: int = 0,
    time_limit: float | None = None,
) -> None:
    """Test a search of your own for completeness and admissibility.

    ``function(graph)`` gets seeded random graphs with a ``start``, a ``goal`` node and an
    admissible ``h``, and returns a result, a path, or None for no solution. With ``and_or`` they
    are AND-OR graphs under ``measure``, and it may return a solution graph. A wrong answer, an
    exception or a failure to halt raises AssertionError, whose ``graph`` is the smallest found.

    ``acyclic`` and ``consistent`` allow only such graphs and such estimates. ``efficient`` also
    fails a path search that reads the links of a node which A* need not expand.

    >>> import andor
    >>> andor.testing.check_search(andor.astar, examples=50)
    """
    __tracebackhide__ = True
    if not callable(function):
        raise ProblemError(f"check_search needs a function of the graph, not {quote(function)}")
    if efficient and and_or:
        raise ProblemError("efficient=True compares a path search with A*; leave out and_or=True")
    if consistent and and_or and measure == "shared":
        raise ProblemError("consistent=True needs a recursive measure, and 'shared' is none")
    check_whole(max_nodes, 1, "max_nodes")
    trial = _Trial(function, consistent, efficient)
    budget, pick = Budget(time_limit), random.Random(seed).randint
    failures: list[_Failure] = []
    for tried in range(check_whole(examples, 1, "examples")):
        if not budget.remaining():
            if not failures:
                raise AssertionError(
                    f"undecided, since time_limit was reached after {tried} graphs"
                )
            break
        graph: DiGraph
        if and_or:
            graph = generation.and_or(pick, max_nodes, _MAX_WEIGHT, not acyclic, measure)
        else:
            graph = generation.state_space(pick, max_nodes, _MAX_WEIGHT, not acyclic)
        estimates = _finite_consistent if consistent else generation.admissible_estimates
        nx.set_node_attributes(graph, estimates(graph, pick), "h")
        if consistent:
            _keep_consistent(graph)
        if failure := _try(trial, graph, _PATIENCE):
            failures.append(_shrink(trial, failure, budget))
            if len(failures) == _SHRUNK or isinstance(failure.error, _NoHalt):
                break
    if failures:
        _report(min(failures, key=_Failure.size), "consistent" if consistent else "admissible")


def _try(trial: _Trial, graph: DiGraph, patience: float) -> _Failure | None:
    if isinstance(graph, StateSpaceGraph):
        graph.graph["goal"] = generation.goals_of(graph)[0]
    given = WatchedGraph(graph) if trial.efficient else graph.copy()  # the search may write on it
    read_so_far = given.watch() if isinstance(given, WatchedGraph) else {}
    try:
        with _watchdog(patience):
            answer = trial.function(given)
    except _NoHalt as error:
        return _Failure(graph, "it did not halt", error)
    except Exception as error:
        return _Failure(graph, f"it raised {quote(error)}", error)
    read = list(read_so_far)  # before the answer, which may be lazy, is looked at
    if isinstance(answer, Result):  # judge it on the question that was put, not on its own
        measure = graph.graph.get("measure", "sum")
        answer = attrs.evolve(answer, query=Query(), start=graph.graph["start"], measure=measure)
    verdict = verify.optimal(graph, None if answer == [] else answer)
    if not verdict:
        return _Failure(graph, verdict.message)
    waste = needless_reading(graph, read) if read else None
    return None if waste is None else _Failure(graph, waste, wasteful=True)


@contextmanager
def _watchdog(seconds: float) -> Iterator[None]:
    """Raise :class:`_NoHalt` after so much processor time, where signals are to be had."""
    if (
        not hasattr(signal, "setitimer")
        or threading.current_thread() is not threading.main_thread()
    ):
        yield
        return

    def interrupt(*_: object) -> NoReturn:
        raise _NoHalt

    previous = signal.signal(signal.SIGVTALRM, interrupt)
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)


def _shrink(trial: _Trial, failure: _Failure, budget: Budget) -> _Failure:
    """Take simpler graphs for as long as one fails in the same way."""
    patience = _PATIENCE_IN_SHRINKING if isinstance(failure.error, _NoHalt) else _PATIENCE
    while True:
        for graph in _simpler(failure.graph):
            if not budget.remaining():
                return failure
            _keep_admissible(graph)
            if trial.consistent:
                _keep_consistent(graph)
            found = _try(trial, graph, patience)
            if found is not None and found.way() == failure.way():
                failure = found
                break
        else:
            return failure


def _simpler(graph: DiGraph) -> Iterator[DiGraph]:
    """Yield copies with fewer nodes, fewer links or lower numbers, the boldest first."""
    start = graph.graph["start"]
    goals = generation.goals_of(graph)
    for node in graph:
        if node != start and goals != [node]:
            (copy := graph.copy()).remove_node(node)
            yield copy
    for node, child in permutations(graph, 2):
        if node not in goals and graph.has_edge(node, child):
            yield _bypassed(graph, node, child)
    for edge in graph.edges:
        (copy := graph.copy()).remove_edge(*edge)
        yield copy
    if (names := {node: index for index, node in enumerate(graph)}) != {n: n for n in graph}:
        (copy := nx.relabel_nodes(graph, names)).graph["start"] = names[start]
        yield copy
    for edge, link in graph.edges.items():
        for name, lower in _lowered(link, {"weight": 0, "count": 1}):
            (copy := graph.copy()).edges[edge][name] = lower
            yield copy
    for node, attributes in graph.nodes.items():
        for name, lower in _lowered(attributes, {"cost": 0} | ({} if node in goals else {"h": 0})):
            (copy := graph.copy()).nodes[node][name] = lower
            yield copy


def _bypassed(graph: DiGraph, node: int, child: int) -> DiGraph:
    """Return a copy without ``node``, in which what led to it leads on to ``child``."""
    copy = graph.copy()
    for parent, link in graph.pred[node].items():
        copy.add_edge(parent, child, **link)
        copy[parent][child]["weight"] += graph[node][child]["weight"]
    copy.remove_node(node)
    if graph.graph["start"] == node:
        copy.graph["start"] = child
    return copy


def _lowered(attributes: dict[str, Any], floors: dict[str, int]) -> Iterator[tuple[str, int]]:
    for name, floor in floors.items():
        number = attributes.get(name, floor)
        for lower in sorted({floor, int(number) // 2, int(number) - 1}):
            if floor <= lower < number:
                yield name, lower


def _keep_admissible(graph: DiGraph) -> None:
    """Mend what a simplification broke: probabilities, and estimates that are now too high."""
    for links in graph.adj.values():
        total = sum(link.get("p", 0) for link in links.values())
        for link in links.values():
            if "p" in link:
                link["p"] /= total
    for node, cost in verify.exact(graph).h.items():
        graph.nodes[node]["h"] = min(graph.nodes[node]["h"], cost)


def _finite_consistent(graph: DiGraph, pick: generation.Pick) -> dict[Any, Any]:
    """Choose estimates that are consistent, unless there is a chance of a dead end."""
    estimates = generation.consistent_estimates(graph, pick)
    ceiling = max({0, *estimates.values()} - {INF}) + 1
    return {node: min(each, ceiling) for node, each in estimates.items()}


def _keep_consistent(graph: DiGraph) -> None:
    """Lower the inconsistent estimates; to 0 if that goes on, as round a loop of chance."""
    for _ in range(len(graph) ** 2):
        if (fault := verify.consistent(graph).counterexample) is None:
            return
        graph.nodes[fault.node]["h"] = fault.true_cost
    nx.set_node_attributes(graph, 0, "h")


def _report(failure: _Failure, quality: str) -> NoReturn:
    __tracebackhide__ = True
    graph = failure.graph

    def arguments(attributes: dict[str, Any]) -> str:
        return ", ".join(f"{name}={value!r}" for name, value in attributes.items())

    lines = [f"graph = andor.{type(graph).__name__}({arguments(graph.graph)})"]
    lines += [f"graph.add_node({n}, {arguments(each)})" for n, each in graph.nodes.items()]
    lines += [
        f"graph.add_edge({a}, {b}, {arguments(each)})" for (a, b), each in graph.edges.items()
    ]
    error = AssertionError(
        f"the search fails on a graph of {len(graph)} nodes, where h is {quality}\n"
        + failure.message
        + "\n\n"
        + "\n".join(lines)
    )
    error.graph = graph  # type: ignore[attr-defined]
    raise error from failure.error
