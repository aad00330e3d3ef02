"""The cheapest plan of a core: simplify it, split it, and close the gap in each part."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from andor.shared.core import ROOT, Core, Plan, cost_of, floor_of, used_by
from andor.shared.simplify import Simplifier
from andor.shared.subproblems import Subproblem, split
from andor.support.limits import Budget
from andor.support.numbers import INF

_RELATIVE_SLACK = 10**7  # with tiny floats, a fixed tolerance would accept anything


class Search:
    """Whenever it is interrupted, it has its best plan so far and a true ``bound``.

    It may stop ``tolerance`` above the least cost. The core is used up.
    """

    def __init__(self, core: Core, budget: Budget, tolerance: Fraction | int = 0) -> None:
        self.core = core
        self.budget = budget
        self.tolerance = tolerance
        self.cost: Any = INF
        self.bound: Any = -INF
        self._simplifier = Simplifier(core, budget)
        self._trees: Plan = {}  # the best before the core was split
        self._trees_cost: Any = INF
        self._parts: list[Subproblem] = []

    def plan(self) -> Plan:
        """Return the option for each item of the best plan, among others."""
        best = self._trees
        if self.cost < self._trees_cost:
            best = {item: option for part in self._parts for item, option in part.plan.items()}
        return self._simplifier.settled | best

    def steps(self) -> Iterator[None]:
        """Work to the end, and yield whenever ``cost`` or ``bound`` may have changed."""
        core, budget = self.core, self.budget
        for trees in self._simplifier.rounds():
            if ROOT not in trees:
                self.bound = INF
                return
            cost = cost_of(used_by(trees, budget))
            if cost < self.cost:
                self._trees, self._trees_cost, self.cost = trees, cost, cost
            self.bound = self.cost if self._is_path() else max(self.bound, floor_of(core, budget))
            yield
            if self.bound >= self.cost:
                return
        yield from self._close_gaps(trees)

    def _is_path(self) -> bool:
        """Say whether nothing can be shared, which makes the cheapest tree the cheapest plan."""
        for item, options in self.budget.paced(self.core.items()):
            if any(len(o.needs) > 1 or (o.cost < 0 and item != ROOT) for o in options):
                return False
        return True

    def _close_gaps(self, trees: Plan) -> Iterator[None]:
        self._parts = parts = [
            Subproblem(piece, trees, self.budget) for piece in split(self.core, self.budget)
        ]
        each = int(self.tolerance / max(len(parts), 1))
        cost = self.core[ROOT][0].cost + sum(part.cost for part in parts)
        bound = self.core[ROOT][0].cost + sum(part.bound for part in parts)
        # Rounds of growing effort go to every open part in turn, so a hard one starves no other.
        working = {p: p.steps(lambda c: min(each, abs(c) // _RELATIVE_SLACK)) for p in parts}
        self.cost, self.bound = min(self.cost, cost), max(self.bound, bound)
        while working:
            for part, steps in list(working.items()):
                round_over: bool | None = False
                while round_over is False:
                    cost, bound = cost - part.cost, bound - part.bound
                    try:
                        round_over = next(steps, None)
                    finally:
                        cost, bound = cost + part.cost, bound + part.bound
                        self.cost, self.bound = min(self.cost, cost), max(self.bound, bound)
                    yield
                if round_over is None:
                    del working[part]
