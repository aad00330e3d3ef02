"""The cheapest plan of a catalog: simplify it, split it, and close the gap in each piece."""

from collections import deque
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from andor.shared.catalog import ROOT, Catalog, Plan, cost_of, floor_of, used_by
from andor.shared.simplify import Simplifier
from andor.shared.subproblems import Subproblem, split
from andor.support.limits import Budget
from andor.support.numbers import INF


class Search:
    """Whenever it is interrupted, it has its best plan so far and a true ``bound``.

    It may stop ``tolerance`` above the least cost. The catalog is used up.
    """

    def __init__(self, catalog: Catalog, budget: Budget, tolerance: Fraction | int = 0) -> None:
        self.catalog = catalog
        self.budget = budget
        self.tolerance = tolerance
        self.cost: Any = INF
        self.bound: Any = -INF
        self._simplifier = Simplifier(catalog, budget)
        self._trees: Plan = {}  # the best before the catalog was split
        self._trees_cost: Any = INF
        self._pieces: list[Subproblem] = []

    def plan(self) -> Plan:
        """Return the option for each item of the best plan, among others."""
        best = self._trees
        if self.cost < self._trees_cost:
            best = {item: option for piece in self._pieces for item, option in piece.plan.items()}
        return self._simplifier.settled | best

    def steps(self) -> Iterator[None]:
        """Work to the end, and yield whenever ``cost`` or ``bound`` may have changed."""
        catalog, budget = self.catalog, self.budget
        for trees in self._simplifier.rounds():
            if ROOT not in trees:
                self.bound = INF
                return
            cost = cost_of(used_by(trees, budget))
            if cost < self.cost:
                self._trees, self._trees_cost, self.cost = trees, cost, cost
            self.bound = (
                self.cost if self._is_path() else max(self.bound, floor_of(catalog, budget))
            )
            yield
            if self.bound >= self.cost:
                return
        yield from self._close_gaps(trees)

    def _is_path(self) -> bool:
        """Say whether nothing can be shared, which makes the cheapest tree the cheapest plan."""
        for item, options in self.budget.paced(self.catalog.items()):
            if any(len(o.needs) > 1 or (o.cost < 0 and item != ROOT) for o in options):
                return False
        return True

    def _close_gaps(self, trees: Plan) -> Iterator[None]:
        catalogs = split(self.catalog, self.budget)
        each = int(self.tolerance / max(len(catalogs), 1))
        self._pieces = pieces = [
            Subproblem(catalog, trees, each, self.budget) for catalog in catalogs
        ]
        cost = self.catalog[ROOT][0].cost + sum(piece.cost for piece in pieces)
        bound = self.catalog[ROOT][0].cost + sum(piece.bound for piece in pieces)
        self.cost, self.bound = min(self.cost, cost), max(self.bound, bound)
        # Rounds of growing effort go to every open piece in turn, so a hard one starves no other.
        turns = deque((piece, piece.steps()) for piece in pieces)
        while turns:
            piece, steps = turns[0]
            cost, bound = cost - piece.cost, bound - piece.bound
            try:
                if next(steps):
                    turns.rotate(-1)
            except StopIteration:
                turns.popleft()
            finally:
                cost, bound = cost + piece.cost, bound + piece.bound
                self.cost, self.bound = min(self.cost, cost), max(self.bound, bound)
            yield
