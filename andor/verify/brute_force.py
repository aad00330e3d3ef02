"""Every solution graph of a small space, for the costs that no fixpoint gives."""

from collections.abc import Iterator, Sequence
from functools import cache, reduce
from typing import Any

from andor.model.listings import Listing
from andor.support.limits import Stop
from andor.support.numbers import INF, add
from andor.verify.space import Space
from andor.verify.walks import find_cycle, reached

MOST_STEPS = 500_000  # a few seconds; a time_limit takes its place


def solvable_nodes(space: Space) -> set[int]:
    """Return the nodes that have a solution graph, or would if every open tip had one."""
    missing = {node: len(space.links(node)) for node in space.ands}
    tips = [node for node, each in enumerate(space.attributes) if each.get("unexpanded")]
    leaves = {*space.goals, *tips, *range(space.expanded, len(space.nodes))}

    def solved_by(node: int) -> Iterator[int]:
        for link in space.links_in(node):
            if space.weight[link] != INF:
                parent = space.parent[link]
                missing[parent] = missing.get(parent, 1) - 1
                if not missing[parent]:
                    yield parent

    return set(reached((n for n in leaves if space.cost[n] != INF), solved_by, space.budget))


class BruteForce:
    """Lists solution graphs, and raises :class:`Stop` once that has taken too many steps."""

    def __init__(self, space: Space) -> None:
        self.space = space
        self._solvable = solvable_nodes(space)
        self._steps_left = MOST_STEPS if space.budget.deadline == INF else INF
        self._options = cache(self._hopeful_options)

    def _hopeful_options(self, node: int) -> list[tuple[Sequence[int], Any]]:
        """Return a node's options with what each adds to the shared cost, dearest first."""
        space = self.space
        found = [
            (links, reduce(add, [space.weight[link] for link in links], space.cost[node]))
            for links in space.options(node)
            if self._solvable.issuperset(space.ends(links))
        ]
        return sorted(found, key=lambda option: option[1])[::-1]

    def solutions(self, root: int, improving: bool = False) -> Iterator[tuple[Any, Listing]]:
        """Yield each solution graph for ``root`` with its cost.

        With ``improving``, one may be left out if it is no cheaper than an earlier one.
        """
        space = self.space
        prunes = improving and not space.costing.recursive and not space.negative
        best = INF
        chosen: dict[int, Sequence[int]] = {}
        # The nodes that still need an option are a linked list, which the branches share.
        stack: list[Any] = [(0, root, option, None, 0) for option in self._options(root)]
        while stack:
            size, node, (links, cost), todo, paid = stack.pop()
            self._spend(1 + len(links))
            paid = add(paid, cost)
            if prunes and not paid < best:
                continue
            while len(chosen) > size:
                chosen.popitem()
            chosen[node] = links
            for link in links:
                todo = (space.child[link], todo)
            while todo is not None and todo[0] in chosen:
                todo = todo[1]
            if todo is not None:
                node, todo = todo
                stack.extend((len(chosen), node, each, todo, paid) for each in self._options(node))
                continue
            self._spend(3 * len(chosen))
            if not find_cycle([root], lambda n: space.ends(chosen[n]), space.budget):
                best, listing = paid, space.listing(chosen)
                yield space.costing.total(listing, space.nodes[root], space.budget), listing

    def _spend(self, steps: int) -> None:
        self.space.budget.check()
        self._steps_left -= steps
        if self._steps_left < 0:
            raise Stop("brute_force")
