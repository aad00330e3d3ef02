"""The independent pieces of a catalog, each improved from above and bounded from below."""

from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, count
from statistics import median_low
from typing import TYPE_CHECKING, Any

from andor.kernel.and_or.annealing import Annealer
from andor.shared.catalog import (
    ROOT,
    Catalog,
    Option,
    Plan,
    component_of,
    cost_of,
    floor_of,
    used_by,
)
from andor.shared.core_guided import CoreGuided
from andor.shared.frontiers import Frontiers
from andor.support.limits import Budget
from andor.support.walks import reached

if TYPE_CHECKING:
    from andor.shared.branching import Brancher

_HOT, _COLD = 1.0, 0.05  # temperatures, as shares of a typical cost
_SMALL = 100  # items
_FEW_OPTIONS = 500
_FIRST_WORK = 100  # annealing steps for each option, in the first round
_FIRST_QUESTIONS = 20
_FIRST_SWEEP = 40  # steps for each option
_MOST_SWEEP_EFFORT = 8  # it keeps all that it has seen
_MOST_SWEPT = 5000  # items
_FIRST_BRANCHES = 2000
_BRANCHES_IN_A_ROUND = 100
_EFFORT_BEFORE_BRANCHING = 4
_ANNEALED_BITS = 60  # costs are cut to this size, which a float can hold
_RELATIVE_SLACK = 10**7  # with tiny floats, a fixed tolerance would accept anything


def split(catalog: Catalog, budget: Budget) -> list[Catalog]:
    """Return the pieces that only the root connects, each with a free root, smallest first."""
    neighbours: dict[int, list[int]] = {item: [] for item in budget.paced(catalog)}
    for item, options in catalog.items():
        for option in options if item != ROOT else ():
            budget.check()
            neighbours[item].extend(option.needs)
            for need in option.needs:
                neighbours[need].append(item)
    top = catalog[ROOT][0]
    pieces = []
    for first in top.needs:
        if first in neighbours:
            piece = {item: catalog[item] for item in reached([first], neighbours.pop, budget.check)}
            needs = {item for item in piece if item in top.needs}
            pieces.append({ROOT: [Option(top.number, ROOT, 0, needs)]} | piece)
    return sorted(pieces, key=len)


class Subproblem:
    """A piece with its best ``plan`` so far, that plan's ``cost``, and a lower ``bound``."""

    def __init__(self, catalog: Catalog, trees: Plan, tolerance: int, budget: Budget) -> None:
        self.catalog = catalog
        self.budget = budget
        self._tolerance = tolerance
        self._options = [option for options in catalog.values() for option in options]
        self._trees = {item: trees[item] for item in catalog} | {ROOT: catalog[ROOT][0]}
        self.plan = used_by(self._trees, budget)
        self.cost = cost_of(self.plan)
        self._floor = floor_of(catalog, budget)
        self._core_guided: CoreGuided | None = None
        self._frontiers: Frontiers | None = None
        self._brancher: Brancher | None = None

    @property
    def bound(self) -> Any:
        """What no plan costs less than."""
        methods = self._core_guided, self._frontiers, self._brancher
        return min(max([self._floor, *[method.bound for method in methods if method]]), self.cost)

    @property
    def _ceiling(self) -> int:
        """What a plan must cost less than to be worth finding."""
        return self.cost - min(self._tolerance, abs(self.cost) // _RELATIVE_SLACK)

    def steps(self) -> Iterator[bool]:
        """Work until the bound is within the tolerance. Yield often: True ends a round."""
        for ends_round in self._work():
            if self.bound >= self._ceiling:
                break
            yield ends_round
        self._floor = self.bound
        self._core_guided = self._frontiers = self._brancher = None

    def _work(self) -> Iterator[bool]:
        """Let the methods take turns of growing effort, without end."""
        # A plan comes first, should time be short; but a small piece is often proved in less.
        if len(self.catalog) > _SMALL or len(self._options) > _FEW_OPTIONS:
            self._anneal(1)
            yield True
            if self._is_cover():
                yield from self._branch(1)
        self._core_guided = prover = CoreGuided(self.catalog, self.budget)
        prover.find_cuts(self.cost)
        yield False
        for effort in (2**power for power in count()):
            self._anneal(2 * effort)
            yield False
            for _ in range(_FIRST_QUESTIONS * effort):
                self._offer(prover.advance(self.cost))
                yield False
                if prover.stalled:
                    prover.patience *= 2
                    break
            self._sweep(effort)
            yield True
            if effort >= _EFFORT_BEFORE_BRANCHING or self._brancher is not None:
                yield from self._branch(effort)

    def _is_cover(self) -> bool:
        """Say whether most options are those of required items, and need one item at most."""
        required = [option for item in self.catalog[ROOT][0].needs for option in self.catalog[item]]
        covering = sum([len(option.needs) < 2 for option in required])
        return 2 * covering > len(self._options)

    def _branch(self, effort: int) -> Iterator[bool]:
        """Branch and bound, if that applies, and for as long as its bound is the better."""
        if self._brancher is None:
            if not self._is_plain:
                return
            from andor.shared.branching import Brancher

            self._brancher = Brancher(self.catalog, self.cost, self.budget)
            self._offer(self._brancher.advance(self._ceiling))
            yield False
        brancher = self._brancher
        for number in range(1, 1 + _FIRST_BRANCHES * effort):
            if not brancher.is_open or brancher.bound < self.bound:
                return
            self._offer(brancher.advance(self._ceiling))
            yield number % _BRANCHES_IN_A_ROUND == 0

    def _sweep(self, effort: int) -> None:
        if len(self.catalog) <= _MOST_SWEPT and effort <= _MOST_SWEEP_EFFORT and self._is_plain:
            self._frontiers = self._frontiers or Frontiers(self.catalog, self.cost, self.budget)
            self._offer(self._frontiers.advance(_FIRST_SWEEP * effort * len(self._options)))

    @cached_property
    def _component(self) -> dict[int, int]:
        return component_of(self.catalog, self.budget)

    @cached_property
    def _is_plain(self) -> bool:
        """Whether there is no negative cost and no cycle."""
        every = self.budget.paced(self._options)
        is_acyclic = len(set(self._component.values())) == len(self.catalog)
        return is_acyclic and all(o.cost >= 0 and o.item not in o.needs for o in every)

    def _offer(self, plan: Plan | None) -> None:
        if plan is not None and cost_of(plan) < self.cost:
            self.plan, self.cost = plan, cost_of(plan)

    def _anneal(self, effort: int) -> None:
        catalog, options = self.catalog, self._options
        place = {item: k for k, item in self.budget.paced(enumerate(catalog))}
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
            list(accumulate(map(len, catalog.values()), initial=0)),
            costs,
            needs,
            [self._component[item] for item in catalog],
            [number[start[item]] for item in catalog],
            self.budget,
        )
        paid = [abs(costs[number[option]]) for option in self.plan.values()]
        typical = median_low([cost for cost in paid if cost] or [1.0])
        try:
            annealer.run(_FIRST_WORK * effort * len(options), typical * _HOT, typical * _COLD)
        finally:
            found = dict(
                zip(catalog, map(options.__getitem__, annealer.best_choices()), strict=True)
            )
            self._offer(used_by(found, Budget()))
