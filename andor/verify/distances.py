"""The cost of a cheapest path from one node of a space to each other."""

from collections.abc import Callable
from heapq import heappop, heappush
from typing import Any

from andor.model.attributes import Node
from andor.support.errors import ProblemError
from andor.support.numbers import INF, add
from andor.support.wording import cycle_name
from andor.verify.space import Space
from andor.verify.tolerance import ROUNDING
from andor.verify.walks import find_cycle, in_time


def distances(
    space: Space, source: int, admits: Callable[[int, Any], bool] | None = None
) -> list[Any]:
    """Return k(source, n) for each node, over the paths on which ``admits(node, g)`` throughout."""
    g: list[Any] = [INF] * len(space.nodes)
    plus, child, weight, cost = space.adder(), space.child, space.weight, space.cost
    if cost[source] == INF or (admits is not None and not admits(source, 0)):
        return g
    g[source] = 0
    if space.negative:
        return _with_negative_costs(space, g)
    waiting = [(0, source)]
    while waiting:
        so_far, node = heappop(waiting)
        if so_far > g[node]:
            continue
        space.budget.check()
        so_far = plus(so_far, cost[node])
        for link in space.links(node):
            offer, end = plus(so_far, weight[link]), child[link]
            if offer < g[end] and cost[end] != INF and (admits is None or admits(end, offer)):
                g[end] = offer
                heappush(waiting, (offer, end))
    return g


def reach(space: Space, admits: Callable[[Any], bool]) -> dict[Node, Any]:
    """Return the least g of each node that has a path on which ``admits(g + h)`` throughout."""
    g = distances(space, 0, lambda node, g: admits(add(g, space.h_used(node))))
    return {node: each for node, each in zip(space.nodes, g, strict=True) if each != INF}


def _with_negative_costs(space: Space, g: list[Any]) -> list[Any]:
    """Run Bellman-Ford on one component after another, from the top down."""
    came_from: dict[int, list[int]] = {}
    for component, _ in reversed(list(space.components())):
        members, rounds = set(component), 0
        changed = {node: None for node in component if g[node] is not INF}
        while changed:
            latest, changed = changed, {}
            for node in in_time(latest, space.budget):
                for link in space.links(node):
                    end = space.child[link]
                    offer = add(add(g[node], space.cost[node]), space.weight[link])
                    if space.above(g[end], offer, ROUNDING) and space.cost[end] != INF:
                        g[end], came_from[end] = offer, [node] if end in members else []
                        if end in members:
                            changed[end] = None
            rounds += 1
            if rounds.bit_count() == 1 and (
                cycle := find_cycle(changed, lambda n: came_from.get(n, ()), space.budget)
            ):
                name = cycle_name(space.nodes[node] for node in reversed(cycle))
                raise ProblemError(f"there is no cheapest path: the cycle {name} has negative cost")
    return g
