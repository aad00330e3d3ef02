"""Walks over any graph, without recursion. ``below`` gives a node's children."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from andor.support.limits import UNLIMITED, Check

T = TypeVar("T")


def reached(roots: Iterable[T], below: Callable[[T], Iterable[T]], check: Check) -> list[T]:
    """Return the roots and all that they lead to, breadth first."""
    queue = list(dict.fromkeys(roots))
    seen = set(queue)
    for node in queue:
        check()
        for child in below(node):
            if child not in seen:
                seen.add(child)
                queue.append(child)
    return queue


def components(
    roots: Iterable[T], below: Callable[[T], Iterable[T]], check: Check
) -> Iterator[list[T]]:
    """Yield the components that ``roots`` reach, each after all that it reaches (Tarjan).

    Each lists its nodes in the order in which they were met. ``check`` is called at each node.
    """
    low: dict[T, int] = {}  # the earliest place in `waiting` that a node is known to reach
    waiting: list[T] = []
    for root in roots:
        if root in low:
            continue
        low[root] = 0
        waiting.append(root)
        path = [(root, 0, iter(below(root)))]
        while path:
            node, place, children = path[-1]
            for child in children:
                reached = low.get(child)
                if reached is None:
                    low[child] = len(waiting)
                    path.append((child, len(waiting), iter(below(child))))
                    waiting.append(child)
                    check()
                    break
                if reached < low[node]:
                    low[node] = reached
            else:
                check()
                path.pop()
                if low[node] < place:
                    parent = path[-1][0]
                    low[parent] = min(low[parent], low[node])
                    continue
                component = waiting[place:]
                del waiting[place:]
                for member in component:
                    low[member] = UNLIMITED
                yield component


def shortest_cycle(first: T, below: Callable[[T], Iterable[T]], check: Check) -> list[T]:
    """Return the nodes of a shortest cycle, beginning at ``first``; none if it is on no cycle."""
    came_from: dict[T, T] = {}
    queue = [first]
    for node in queue:
        check()
        for child in below(node):
            if child == first:
                cycle = [node]
                while cycle[-1] != first:
                    cycle.append(came_from[cycle[-1]])
                return cycle[::-1]
            if child not in came_from:
                came_from[child] = node
                queue.append(child)
    return []


def children_first(root: T, below: Callable[[T], Iterable[T]]) -> Iterator[T]:
    """Yield what ``root`` reaches, each node after its children, save across a cycle."""
    seen = {root}
    stack = [(root, iter(below(root)))]
    while stack:
        for child in stack[-1][1]:
            if child not in seen:
                seen.add(child)
                stack.append((child, iter(below(child))))
                break
        else:
            yield stack.pop()[0]


def is_acyclic(root: T, below: Callable[[T], Iterable[T]]) -> bool:
    """Say whether ``root`` reaches no cycle."""
    done: set[T] = set()
    for node in children_first(root, below):
        if not done.issuperset(below(node)):
            return False
        done.add(node)
    return True
