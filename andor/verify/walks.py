"""Walks over a graph of any depth that keep to a budget."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from andor.support import walks
from andor.support.limits import Budget

T = TypeVar("T")


def in_time(items: Iterable[T], budget: Budget) -> Iterator[T]:
    """Yield the items, for as long as the limits allow."""
    for item in items:
        budget.check()
        yield item


def reached(roots: Iterable[T], below: Callable[[T], Iterable[T]], budget: Budget) -> Iterator[T]:
    """Yield the roots and all below them, breadth first, each once its children are read."""
    queue = list(roots)
    seen = set(queue)
    for node in in_time(queue, budget):
        queue += (new := [child for child in below(node) if child not in seen])
        seen.update(new)
        yield node


def components(
    roots: Iterable[T], below: Callable[[T], Iterable[T]], budget: Budget
) -> Iterator[tuple[list[T], bool]]:
    """Yield each strongly connected component after those below it, and whether it has a cycle."""
    for found in walks.components(roots, below, budget.check):
        yield found, len(found) > 1 or found[0] in below(found[0])


def find_cycle(roots: Iterable[T], below: Callable[[T], Iterable[T]], budget: Budget) -> list[T]:
    """Return the nodes of some cycle, or none."""
    firsts = (found[0] for found, cyclic in components(roots, below, budget) if cyclic)
    return next((walks.shortest_cycle(first, below, budget.check) for first in firsts), [])
