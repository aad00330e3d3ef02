"""Walks over a graph of any depth that keep to a budget, as networkx's cannot."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar

from andor.support.limits import Budget
from andor.support.walks import components as strong_components
from andor.verify.space import Space

T = TypeVar("T", bound=Hashable)


def postorder(
    roots: Iterable[T],
    children: Callable[[T], Iterable[T]],
    budget: Budget,
    cycle: list[T] | None = None,
) -> Iterator[T]:
    """Yield each node after its children. The first cycle met is put in ``cycle``."""
    seen: set[T] = set()
    path: dict[T, None] = {}
    stack = [iter(roots)]
    while stack:
        budget.check()
        for node in stack[-1]:
            if node not in seen:
                seen.add(node)
                path[node] = None
                stack.append(iter(children(node)))
                break
            if cycle == [] and node in path:
                nodes = list(path)
                cycle.extend(nodes[nodes.index(node) :])
        else:
            stack.pop()
            if path:
                yield path.popitem()[0]


def find_cycle(roots: Iterable[T], children: Callable[[T], Iterable[T]], budget: Budget) -> list[T]:
    """Return the nodes of some cycle, or none."""
    cycle: list[T] = []
    for _ in postorder(roots, children, budget, cycle=cycle):
        if cycle:
            break
    return cycle


def components(space: Space) -> Iterator[tuple[list[int], bool]]:
    """Yield each strongly connected component after those below it, and whether it has a cycle."""
    for found in strong_components(range(len(space.nodes)), space.children, space.budget.check):
        yield found, len(found) > 1 or found[0] in space.children(found[0])
