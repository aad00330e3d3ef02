"""Every solution graph of a small space, for the costs that no fixpoint gives."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from andor.model.attributes import Node
from andor.model.graphs import Listing
from andor.model.labeling import Labeling
from andor.support.limits import Stop
from andor.support.numbers import INF, add
from andor.verify.prices import price
from andor.verify.space import Space
from andor.verify.walks import find_cycle

MOST_STEPS = 500_000  # a few seconds; a time_limit takes its place


def solvable_nodes(space: Space) -> set[Node]:
    """Return the nodes that have a solution graph, or would if every open tip had one."""
    labeling = Labeling(space.budget.check)
    for node, attributes in enumerate(space.attributes):
        if node >= space.expanded or attributes.get("unexpanded"):
            labeling.supply([space.nodes[node]])
        else:
            labeling.add(space.listing({node: space.links(node)}))
    return labeling.solved


class BruteForce:
    """Lists solution graphs, and raises :class:`Stop` once that has taken too many steps."""

    def __init__(self, space: Space) -> None:
        self.space = space
        self._solvable = solvable_nodes(space)
        self._steps_left = MOST_STEPS if space.budget.deadline == INF else INF
        self._options = cache(self._hopeful_options)

    def _hopeful_options(self, node: int) -> list[tuple[Sequence[int], Any]]:
        """Return a node's options with what each adds to the shared cost, dearest first."""
        space, found = self.space, []
        for links in space.options(node):
            if all(space.nodes[space.child[link]] in self._solvable for link in links):
                cost = space.cost[node]
                for link in links:
                    cost = add(cost, space.weight[link])
                found.append((links, cost))
        return sorted(found, key=lambda option: option[1])[::-1]

    def solutions(self, root: int, improving: bool = False) -> Iterator[tuple[Any, Listing]]:
        """Yield each solution graph for ``root`` with its cost.

        With ``improving``, one may be left out if it is no cheaper than an earlier one.
        """
        space = self.space
        prunes = improving and space.measure == "shared" and not space.negative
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
            if not find_cycle([root], lambda n: [space.child[x] for x in chosen[n]], space.budget):
                best, listing = paid, space.listing(chosen)
                yield price(listing, space.nodes[root], space.measure, space.budget), listing

    def _spend(self, steps: int) -> None:
        self.space.budget.check()
        self._steps_left -= steps
        if self._steps_left < 0:
            raise Stop("brute_force")
