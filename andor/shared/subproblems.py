"""The independent parts of a core, each improved from above and bounded from below."""

from collections.abc import Callable, Iterator
from itertools import accumulate
from statistics import median_low
from typing import Any

from andor.kernel.and_or.annealing import Annealer
from andor.shared.core import ROOT, Core, Option, Plan, cost_of, floor_of, used_by
from andor.shared.prover import Prover
from andor.support.limits import Budget

_HOT, _COLD = 1.0, 0.05  # temperatures, as shares of a typical cost
_SMALL = 100  # items
_FIRST_WORK = 100  # annealing steps for each option, in the first round
_FIRST_QUESTIONS = 20
_ANNEALED_BITS = 60  # costs are cut to this size, which a float can hold


def split(core: Core, budget: Budget) -> list[Core]:
    """Return the pieces that only the root connects, each with a free root, smallest first."""
    neighbours: dict[int, list[int]] = {item: [] for item in budget.paced(core)}
    for item, options in core.items():
        for option in options if item != ROOT else ():
            budget.check()
            neighbours[item].extend(option.needs)
            for need in option.needs:
                neighbours[need].append(item)
    top = core[ROOT][0]
    pieces = []
    for first in top.needs:
        members = [first] if first in neighbours else []
        piece: Core = {}
        for item in members:
            budget.check()
            if item not in piece:
                piece[item] = core[item]
                members.extend(neighbours.pop(item))
        if piece:
            needs = {item for item in piece if item in top.needs}
            pieces.append({ROOT: [Option(top.number, ROOT, 0, needs)]} | piece)
    return sorted(pieces, key=len)


class Subproblem:
    """A piece with its best ``plan`` so far, that plan's ``cost``, and a lower ``bound``."""

    def __init__(self, core: Core, trees: Plan, budget: Budget) -> None:
        self.core = core
        self.budget = budget
        self._trees = {item: trees[item] for item in core} | {ROOT: core[ROOT][0]}
        self.plan = used_by(self._trees, budget)
        self.cost = cost_of(self.plan)
        self._floor = floor_of(core, budget)
        self._prover: Prover | None = None

    @property
    def bound(self) -> Any:
        """What no plan costs less than."""
        return self._floor if self._prover is None else min(self._prover.bound, self.cost)

    def steps(self, slack: Callable[[int], int]) -> Iterator[bool]:
        """Work until the bound is within ``slack(cost)``. Yield often: True ends a round."""
        self._prover = prover = Prover(self.core, self.budget)

        def done() -> bool:
            return bool(prover.bound >= self.cost - slack(self.cost))

        # A plan comes first, should time be short; but a small part is often proved in less.
        if len(self.core) > _SMALL:
            self._anneal(prover.encoding.component, 1)
            yield True
        prover.find_cuts(self.cost)
        effort = 1
        while not done():
            self._anneal(prover.encoding.component, 2 * effort)
            yield False
            for _ in range(_FIRST_QUESTIONS * effort):
                if done():
                    break
                self._offer(prover.advance(self.cost))
                yield False
                if prover.stalled:
                    prover.patience *= 2
                    break
            effort *= 2
            yield not done()
        self._floor, self._prover = self.bound, None

    def _offer(self, plan: Plan | None) -> None:
        if plan is not None and cost_of(plan) < self.cost:
            self.plan, self.cost = plan, cost_of(plan)

    def _anneal(self, component: dict[int, int], effort: int) -> None:
        core = self.core
        place = {item: k for k, item in self.budget.paced(enumerate(core))}
        options = [option for each in core.values() for option in each]
        excess = max(max(abs(option.cost) for option in options).bit_length() - _ANNEALED_BITS, 0)
        costs, needs, number = [], [], {}
        for k, option in enumerate(options):
            self.budget.check()
            costs.append(float(option.cost >> excess))
            needs.append([place[need] for need in option.needs])
            number[option] = k
        # The best plan needs nothing outside itself, so laying it over the trees closes no cycle.
        start = self._trees | self.plan
        annealer = Annealer(
            list(accumulate(map(len, core.values()), initial=0)),
            costs,
            needs,
            [component[item] for item in core],
            [number[start[item]] for item in core],
            self.budget,
        )
        paid = [abs(costs[number[option]]) for option in self.plan.values()]
        typical = median_low([cost for cost in paid if cost] or [1.0])
        try:
            annealer.run(_FIRST_WORK * effort * len(options), typical * _HOT, typical * _COLD)
        finally:
            found = dict(zip(core, map(options.__getitem__, annealer.best_choices()), strict=True))
            self._offer(used_by(found, Budget()))
