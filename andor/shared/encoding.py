"""A catalog as a logic program whose stable models are its plans, with a fee on some atoms."""

from collections.abc import Iterator
from itertools import count, pairwise
from typing import TYPE_CHECKING

from andor.kernel.and_or.horn import Horn
from andor.shared.catalog import ROOT, Catalog, Option, Plan, component_of
from andor.support.limits import Budget

if TYPE_CHECKING:
    from clingo import Model


class Encoding:
    """Numbers the atoms. A plan costs ``floor`` plus the ``fees`` of the literals true in it.

    An item's cheapest cost is a fee on using it, and each step up to a dearer option is a fee of
    its own, so that what the options have in common is argued about only once.
    """

    def __init__(self, catalog: Catalog, budget: Budget) -> None:
        self.catalog = catalog
        self.budget = budget
        self.component = component_of(catalog, budget)
        self.fresh = count(1)
        self.used = {item: next(self.fresh) for item in budget.paced(reversed(self.component))}
        self.picked: dict[Option, int] = {}
        self.steps: dict[int, dict[int, int]] = {}  # per item, the atom "pays at least this"
        self.fees: dict[int, int] = {}
        self.floor = 0
        for item, used in self.used.items():
            options = catalog[item]
            for option in options:
                budget.check()
                self.picked[option] = used if len(options) == 1 else next(self.fresh)
            costs = sorted({option.cost for option in options})
            self.steps[item] = steps = {costs[0]: used}
            if costs[0]:
                self.fees[used if costs[0] > 0 else -used] = abs(costs[0])
                self.floor += min(costs[0], 0)
            for lower, higher in pairwise(costs):
                steps[higher] = next(self.fresh)
                self.fees[steps[higher]] = higher - lower

    def horn(self) -> Horn:
        """Return rules by which the root follows from the fees that a plan pays, as facts."""
        atoms = next(self.fresh)
        # Beside each fact "this fee is paid" stand "so are those below it" and "the item is had".
        paid, had = atoms, 2 * atoms
        heads: list[int] = []
        sizes: list[int] = []
        watchers: list[list[int]] = [[] for _ in self.budget.paced(range(3 * atoms))]

        def add(head: int, body: list[int]) -> None:
            self.budget.check()
            for atom in body:
                watchers[atom].append(len(heads))
            heads.append(head)
            sizes.append(len(body))

        for item, steps in self.steps.items():
            below = 0  # the fact that always holds
            for step in steps.values():
                add(paid + step, [below, step] if step in self.fees else [below])
                below = paid + step
            for option in self.catalog[item]:
                needs = [had + self.used[need] for need in option.needs]
                add(had + self.used[item], [paid + steps[option.cost], *needs])
        return Horn(heads, sizes, watchers, had + self.used[ROOT], self.budget)

    def rules(self) -> Iterator[tuple[list[int], list[int]]]:
        """Yield (head, body): one head atom follows, one of several may, none forbids the body."""
        yield [self.used[ROOT]], []
        founded = {item: next(self.fresh) for item in self.used if self._on_cycle(item)}
        for item, used in self.used.items():
            options, steps = self.catalog[item], self.steps[item]
            picks = [self.picked[option] for option in options]
            if len(options) > 1:
                yield picks, [used]
                yield [], [used, *[-pick for pick in picks]]
                for need in set.intersection(*[option.needs for option in options]):
                    yield [], [used, -self.used[need]]
            for lower, higher in pairwise(list(steps.values())[1:]):
                yield [lower], [higher]
            for option, pick in zip(options, picks, strict=True):
                if steps[option.cost] != used:
                    yield [steps[option.cost]], [pick]
                for need in option.needs:
                    yield [self.used[need]], [pick]
                if item in founded:
                    # In a stable model nothing supports itself, which rules out circular plans.
                    inside = [
                        founded[n]
                        for n in option.needs
                        if self.component[n] == self.component[item]
                    ]
                    yield [founded[item]], [pick, *inside]
            if item in founded:
                yield [], [used, -founded[item]]

    def read(self, plan: Plan, model: "Model") -> None:
        """Fill in the plan that a stable model stands for."""
        stack = [ROOT]
        while stack:
            item = stack.pop()
            if item not in plan:
                plan[item] = next(o for o in self.catalog[item] if model.is_true(self.picked[o]))
                stack.extend(plan[item].needs)

    def _on_cycle(self, item: int) -> bool:
        self.budget.check()
        component = self.component[item]
        return any(
            self.component[need] == component
            for option in self.catalog[item]
            for need in option.needs
        )
