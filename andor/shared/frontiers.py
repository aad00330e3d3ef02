"""Dynamic programming over the sets of items that a plan still needs. It suits small plans.

The catalog has no cycle and no negative cost. Options are chosen from the top down, so no item is
needed again once it has one, and the cost of the rest depends only on that frontier. Frontiers
with nothing in common below them add up.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any, TypeAlias

from andor.shared.catalog import ROOT, Catalog, Option, Plan, needs_of
from andor.support.limits import Budget
from andor.support.numbers import INF
from andor.support.walks import children_first

Frontier: TypeAlias = int  # a bit for each item, above those of its needs
Work: TypeAlias = Iterator[tuple[Frontier, int]]  # what it must know first, and below what limit


class Frontiers:
    """Solves each item alone, from the bottom up, which bounds the frontiers that hold it."""

    def __init__(self, catalog: Catalog, ceiling: int, budget: Budget) -> None:
        self._budget = budget
        self._steps = 0
        self._options: list[list[tuple[Option, Frontier]]] = []
        self._below: list[int] = []  # each item, and all that it may need
        self._least: list[int] = []  # the cost of its cheapest option
        place: dict[int, int] = {}
        for item in children_first(ROOT, partial(needs_of, catalog)):
            budget.check()
            place[item] = len(place)
            self._options.append(
                [(o, sum([1 << place[n] for n in o.needs])) for o in catalog[item]]
            )
            self._least.append(min([option.cost for option in catalog[item]]))
            below = 1 << place[item]
            for need in needs_of(catalog, item):
                below |= self._below[place[need]]
            self._below.append(below)
        self._root = 1 << place[ROOT]
        self._bounds: dict[Frontier, int] = {0: 0}
        # Where the bound is exact: the top item's option, if the frontier is whole, and the rest.
        self._best: dict[Frontier, tuple[Option | None, list[Frontier]]] = {0: (None, [])}
        self._stack: list[Work] = [((1 << k, ceiling) for k in range(len(place)))]

    @property
    def bound(self) -> int:
        """What no plan costs less than."""
        return self._bounds.get(self._root, 0)

    def advance(self, steps: int) -> Plan | None:
        """Work on for so many steps. Return the cheapest plan, once it is known to be so."""
        self._budget.count_expansion()
        stack, self._steps = self._stack, 0
        while stack and self._steps < steps:
            self._budget.check()
            wanted = next(stack[-1], None)
            if wanted is None:
                stack.pop()
            elif self._bound(wanted[0]) < wanted[1] and wanted[0] not in self._best:
                stack.append(self._solve(*wanted))
        if self._root not in self._best:
            return None
        plan, frontiers = {}, [self._root]
        for frontier in frontiers:
            option, rest = self._best[frontier]
            frontiers += rest
            if option is not None:
                plan[option.item] = option
        return plan

    def _solve(self, frontier: Frontier, limit: int) -> Work:
        """Make a frontier's bound exact, or raise it to the limit."""
        parts = self._independent_parts(frontier)
        best: tuple[Option | None, list[Frontier]] = None, parts
        if len(parts) > 1:
            least: Any = sum(map(self._bound, parts))
            for part in parts:
                least -= self._bounds[part]
                yield part, limit - least
                least += self._bounds[part]
        else:
            top = frontier.bit_length() - 1
            ways = [(o, frontier ^ 1 << top | needs) for o, needs in self._options[top]]
            ways.sort(key=lambda way: way[0].cost + self._bound(way[1]))
            least = INF
            for option, rest in ways:
                yield rest, min(least, limit) - option.cost
                if option.cost + self._bounds[rest] < least:
                    least, best = option.cost + self._bounds[rest], (option, [rest])
        self._bounds[frontier] = max(least, self._bounds[frontier])
        if least < limit:
            self._best[frontier] = best

    def _bound(self, frontier: Frontier) -> int:
        """Add up items with nothing in common; or go by the frontier less any one item."""
        self._steps += 1
        bounds = self._bounds
        if frontier not in bounds:
            self._budget.check()
            items = sorted(self._items(frontier), key=lambda k: -bounds.get(1 << k, 0))
            total = counted = 0
            for k in items:
                if not self._below[k] & counted:
                    counted |= self._below[k]
                    total += bounds.get(1 << k, 0)
            total += sum([self._least[k] for k in self._items(frontier & ~counted)])
            bounds[frontier] = max(total, *[bounds.get(frontier ^ 1 << k, 0) for k in items])
        return bounds[frontier]

    def _independent_parts(self, frontier: Frontier) -> list[Frontier]:
        parts: dict[Frontier, int] = {}  # with all that each may need
        for k in self._items(frontier):
            part, below = 1 << k, self._below[k]
            self._steps += len(parts) // 8
            for other in [other for other, its in parts.items() if its & below]:
                part, below = part | other, below | parts.pop(other)
            parts[part] = below
        return list(parts)

    def _items(self, frontier: Frontier) -> Iterator[int]:
        while frontier:
            self._steps += 1
            top = frontier.bit_length() - 1
            yield top
            frontier ^= 1 << top
