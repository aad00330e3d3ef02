"""Small awkward graphs and their heuristics, made from any source of choices."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any, TypeAlias

from andor import verify
from andor.model.attributes import Node
from andor.model.graphs import AndOrGraph, DiGraph, StateSpaceGraph
from andor.model.measures import MeasureLike
from andor.support.numbers import INF, multiply

# pick(low, high) chooses a whole number. Lower choices make simpler graphs, so that they shrink.
Pick: TypeAlias = Callable[[int, int], int]

_MOST_LINKS = 4  # out of one node


def state_space(
    pick: Pick, max_nodes: int, max_weight: int, cycles: bool, goals: int = 1
) -> StateSpaceGraph:
    """Make a state space on the nodes 0, 1, ..., which starts at 0 and whose last is a goal."""
    graph = StateSpaceGraph(start=0)
    size = pick(1, max_nodes)
    graph.add_nodes_from(range(size), kind="or", goal=False, cost=0)
    for goal in [size - 1, *(pick(0, size - 1) for _ in range(pick(0, goals - 1)))]:
        graph.nodes[goal]["goal"] = True
    _add_links(graph, pick, max_weight, cycles)
    return graph


def and_or(pick: Pick, max_nodes: int, max_weight: int, cycles: bool, measure: str) -> AndOrGraph:
    """Make an AND-OR graph likewise, with own costs, and with counts or probabilities."""
    graph = AndOrGraph(start=0, measure=measure)
    size = pick(1, max_nodes)
    for node in range(size):
        goal = node == size - 1 or (node > 0 and pick(0, 4) == 4)
        kind = "and" if not goal and pick(0, 2) == 2 else "or"
        graph.add_node(node, kind=kind, goal=goal, cost=pick(0, 1) and pick(0, max_weight))
    _add_links(graph, pick, max_weight, cycles)
    for node, kind in graph.nodes(data="kind"):
        if kind == "and":
            links = list(graph[node].values())
            shares = [pick(1, 2) for _ in links]
            for link, share in zip(links, shares, strict=True):
                if measure == "expected":
                    link["p"] = Fraction(share, sum(shares))
                elif share > 1:
                    link["count"] = share
    return graph


def goals_of(graph: DiGraph) -> list[Node]:
    """Return a graph's goals."""
    return [node for node, attributes in graph.nodes.items() if attributes.get("goal")]


def _add_links(graph: DiGraph, pick: Pick, max_weight: int, cycles: bool) -> None:
    last = len(graph) - 1
    for node in range(last + cycles):
        for _ in range(
            pick(0, _MOST_LINKS - 2 * (graph.nodes[node]["kind"] == "and")) or pick(0, 2)
        ):
            # Mostly short steps forward, so that paths are long and meet again.
            anywhere = pick(0, 2) == 2
            low = 0 if anywhere and cycles else min(node + 1, last)
            child = pick(low, last if anywhere else min(node + 2, last))
            graph.add_edge(
                node, child, weight=pick(0, max_weight if pick(0, 1) else min(2, max_weight))
            )


def admissible_estimates(
    graph: DiGraph, pick: Pick, measure: MeasureLike | None = None
) -> dict[Node, Any]:
    """Choose finite estimates up to the true costs, often at either extreme."""
    true = verify.exact(graph, measure=measure).h
    ceiling = max((cost for cost in true.values() if cost != INF), default=0) + 1
    estimates = {}
    for node, cost in true.items():
        share = 1 if graph.nodes[node].get("goal") else (0, 1, Fraction(1, 2), 0, 1)[pick(0, 4)]
        estimates[node] = _part(ceiling if cost == INF else cost, share)
    return estimates


def consistent_estimates(
    graph: DiGraph, pick: Pick, measure: MeasureLike | None = None
) -> dict[Node, Any]:
    """Choose the true costs of a relaxed problem, in which some links weigh less."""
    relaxed = graph.copy()
    for *_, link in relaxed.edges(data=True):
        link["weight"] = _part(link.get("weight", 1), Fraction(pick(0, 2), 2))
    return verify.exact(relaxed, measure=measure).h


def _part(number: Any, share: Any) -> Any:
    """Return a share of a number that is no more than it, and is whole if it was."""
    if share == 1 or not 0 < number < INF:
        return number
    part = multiply(share, number) if share else 0
    return int(part) if isinstance(number, int) else part
