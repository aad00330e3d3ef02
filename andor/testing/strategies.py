"""Hypothesis strategies for graphs and heuristics. Only calling one imports Hypothesis."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from andor import verify
from andor.model.attributes import Node
from andor.model.graphs import AndOrGraph, DiGraph, StateSpaceGraph
from andor.model.measures import MeasureLike
from andor.support.numbers import INF, check_whole
from andor.testing import generation
from andor.testing.generation import Pick

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

T = TypeVar("T")


def _strategy(make: Callable[[Pick], T]) -> "SearchStrategy[T]":
    try:
        from hypothesis import strategies
    except ImportError:
        raise ImportError("strategies need Hypothesis: pip install hypothesis") from None

    @strategies.composite
    def made(draw: strategies.DrawFn) -> T:
        return make(lambda low, high: draw(strategies.integers(low, high)))

    return made()


def _check_sizes(max_nodes: int, max_weight: int) -> None:
    check_whole(max_nodes, 1, "max_nodes")
    check_whole(max_weight, 0, "max_weight")


def state_space_graphs(
    max_nodes: int = 8, *, max_weight: int = 9, max_goals: int = 2, cycles: bool = True
) -> "SearchStrategy[StateSpaceGraph]":
    """Draw graphs with a start and goals, and with cycles, ties, zero weights and dead ends."""
    _check_sizes(max_nodes, max_weight)
    goals = check_whole(max_goals, 1, "max_goals")
    return _strategy(
        lambda pick: generation.state_space(pick, max_nodes, max_weight, cycles, goals)
    )


def and_or_graphs(
    max_nodes: int = 8, *, max_weight: int = 9, measure: str = "sum", cycles: bool = True
) -> "SearchStrategy[AndOrGraph]":
    """Draw AND-OR graphs likewise, with shared nodes, own costs, and counts or probabilities."""
    _check_sizes(max_nodes, max_weight)
    return _strategy(lambda pick: generation.and_or(pick, max_nodes, max_weight, cycles, measure))


def admissible_heuristics(
    graph: DiGraph, measure: MeasureLike | None = None
) -> "SearchStrategy[dict[Node, Any]]":
    """Draw an h for each node that is at most its true cost."""
    return _strategy(lambda pick: generation.admissible_estimates(graph, pick, measure))


def consistent_heuristics(
    graph: DiGraph, measure: MeasureLike | None = None
) -> "SearchStrategy[dict[Node, Any]]":
    """Draw an h for each node that is consistent and admissible; ``inf`` at unsolvable nodes."""
    return _strategy(lambda pick: generation.consistent_estimates(graph, pick, measure))


def inconsistent_heuristics(
    graph: DiGraph, measure: MeasureLike | None = None
) -> "SearchStrategy[dict[Node, Any]]":
    """Draw an h that is admissible and not consistent. A graph that has none is rejected."""

    def make(pick: Pick) -> dict[Node, Any]:
        from hypothesis import reject

        h = generation.admissible_estimates(graph, pick, measure)
        true = verify.exact(graph, measure=measure).h
        goals = set(generation.goals_of(graph))
        inner = [node for node in graph if node not in goals]
        shift = pick(0, max(len(inner) - 1, 0))
        # Failing that, make one node as high as it may be, and its children as low.
        changes = (
            {child: min(0, true[child]) for child in graph[node] if child not in goals}
            | {node: true[node] if true[node] != INF else max(h.values()) + _total_weight(graph)}
            for node in inner[shift:] + inner[:shift]
        )
        for change in ({}, *changes):
            if verify.consistent(graph, h | change, measure=measure).holds is False:
                return h | change
        return reject()

    return _strategy(make)


def _total_weight(graph: DiGraph) -> Any:
    return 1 + sum(weight for *_, weight in graph.edges(data="weight", default=1))
