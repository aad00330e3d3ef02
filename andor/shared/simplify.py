"""Steps that shrink a catalog and keep its least cost.

After each step, any plan of the smaller catalog is a plan of the larger at the same cost, once the
items that were settled on the way get their one remaining option.
"""

from collections import deque
from collections.abc import Iterator
from itertools import chain

from andor.shared.catalog import (
    ROOT,
    Catalog,
    Option,
    Plan,
    cheapest_trees,
    component_of,
    rewarding,
    users_of,
)
from andor.support.limits import Budget
from andor.support.numbers import INF
from andor.support.walks import reached

_MOST_BITS = 20_000  # sets of items as bits take memory that is quadratic in their number
_MOST_RIVALS = 12  # how many cheaper options an option is compared with, for each of its needs
_MOST_COPIED = 8  # needs that may be copied into several options
_MOST_MOVED = 64  # into one option; without a limit, a long chain takes quadratic time
_WORTH_A_ROUND = 0.98


class Simplifier:
    """Shrinks ``catalog`` in place. ``settled`` has the option of each item that it took out."""

    def __init__(self, catalog: Catalog, budget: Budget) -> None:
        self.catalog = catalog
        self.budget = budget
        self.settled: Plan = {}

    def rounds(self) -> Iterator[Plan]:
        """Repeat the steps while they pay, and yield each catalog's cheapest trees on the way.

        The last that it yields are those of the final catalog.
        """
        size, before = self._size(), INF
        while True:
            plan, price = cheapest_trees(self.catalog, self.budget)
            yield plan
            if len(self.catalog) == 1 or size > before * _WORTH_A_ROUND:
                return
            self._drop_dear(plan, price)
            self._merge()
            self._drop_dominated()
            self._merge()
            size, before = self._size(), size

    def _size(self) -> int:
        every = chain.from_iterable(self.catalog.values())
        return sum([1 + len(option.needs) for option in self.budget.paced(every)])

    def _drop_dear(self, plan: Plan, price: dict[int, int]) -> None:
        """Drop options that cannot be had, or that alone cost as much as a whole plan for the item.

        An item with a free plan is settled.
        """
        catalog = self.catalog
        rewards = rewarding(catalog, self.budget)
        free = {item for item in self.budget.paced(plan) if not price[item]} - rewards - {ROOT}
        available = set(plan)
        for item in self.budget.paced(list(catalog)):
            if item in free:
                self.settled[item] = plan[item]
            if item in free or item not in plan:
                del catalog[item]
                continue
            options, catalog[item] = catalog[item], []
            for option in options:
                self.budget.check()
                if option is plan[item] or (
                    (option.cost < price[item] or item in rewards)
                    and item not in option.needs
                    and option.needs <= available
                ):
                    if not free.isdisjoint(option.needs):
                        option.needs = option.needs - free
                    catalog[item].append(option)

    def _merge(self) -> None:
        """Move costs up towards the root, and fold items without a choice into their users."""
        catalog = self.catalog
        component = component_of(catalog, self.budget)
        for item in self.budget.paced(catalog.keys() - component.keys()):
            del catalog[item]
        listed = users_of(catalog, self.budget)
        users = {item: dict.fromkeys(listed.pop(item)) for item in self.budget.paced(catalog)}
        top = catalog[ROOT][0]
        for item in self._required():
            # It is there anyway, so a need for it matters only where it could close a cycle.
            users[item] = {u: None for u in users[item] if self._keeps_need(u, item, component)}
            users[item][top] = None
            top.needs.add(item)
        for item in component:
            self.budget.check()
            if item == ROOT:
                continue
            options, above = catalog[item], users[item]
            one_user = len({user.item for user in above}) == 1
            if one_user or top in above:
                least = min([option.cost for option in options])
                for option in options:
                    option.cost -= least
                for user in above if one_user else [top]:
                    user.cost += least
            only = options[0]
            if len(options) > 1 or only.cost or item in only.needs:
                continue
            most = _MOST_MOVED if len(above) == 1 else _MOST_COPIED if one_user else 1
            if len(only.needs) <= most:
                self._fold(only, users)

    def _keeps_need(self, user: Option, item: int, component: dict[int, int]) -> bool:
        self.budget.check()
        if component[user.item] != component[item]:
            user.needs.remove(item)
        return component[user.item] == component[item]

    def _fold(self, option: Option, users: dict[int, dict[Option, None]]) -> None:
        """Settle an item whose one option is free, and hand its needs to its users."""
        item, above = option.item, users[option.item]
        for user in above:
            self.budget.check()
            user.needs.remove(item)
            user.needs |= option.needs
            for need in option.needs:
                users[need][user] = None
        for need in option.needs:
            del users[need][option]
        self.settled[item] = option
        del self.catalog[item]

    def _required(self) -> list[int]:
        """Return items that every plan has: what all options of such an item need."""

        def common_needs(item: int) -> set[int]:
            return set.intersection(*[option.needs for option in self.catalog[item]])

        return reached(self.catalog[ROOT][0].needs, common_needs, self.budget.check)

    def _drop_dominated(self) -> None:
        """Drop options that need their own item, or that another can replace at no extra cost."""
        catalog = self.catalog
        plan, price = cheapest_trees(catalog, self.budget)
        rewards = rewarding(catalog, self.budget)
        bit = dict.fromkeys(plan, 0)
        if len(plan) <= _MOST_BITS:
            bit = {item: 1 << k for k, item in enumerate(plan)}
        implied = self._implied(plan, bit)
        for item in plan:
            survivors: list[Option] = []
            rivals: dict[int | None, list[Option]] = {}
            best = plan[item]
            for option in sorted(
                catalog[item], key=lambda o: (o is not best, o.cost, len(o.needs))
            ):
                self.budget.check()
                if item in option.needs:
                    continue
                brings = 0
                for need in option.needs:
                    brings |= implied[need]
                if brings & bit[item]:
                    continue
                for rival in [r for key in (None, *option.needs) for r in rivals.get(key, ())]:
                    spare = option.cost - rival.cost
                    for need in rival.needs:
                        if need not in option.needs and not brings & bit[need]:
                            spare -= price[need]
                            if spare < 0:
                                break
                    if spare >= 0 and (
                        item not in rewards or rewards & option.needs == rewards & rival.needs
                    ):
                        break
                else:
                    survivors.append(option)
                    for key in (None, max(option.needs, key=price.__getitem__, default=None)):
                        listed = rivals.setdefault(key, [])
                        if len(listed) < _MOST_RIVALS and option not in listed:
                            listed.append(option)
            catalog[item] = survivors
        top = catalog[ROOT][0]
        top.needs |= {i for i in self.budget.paced(plan) if implied[ROOT] & bit[i]} - {ROOT}

    def _implied(self, plan: Plan, bit: dict[int, int]) -> dict[int, int]:
        """Return, as bits, the items that every plan for each item has."""
        implied = dict.fromkeys(self.catalog, -1)
        users = users_of(self.catalog, self.budget)
        queue = deque(plan)
        queued = set(plan)
        while queue:
            item = queue.popleft()
            queued.remove(item)
            common = -1
            for option in self.catalog[item]:
                self.budget.check()
                brings = bit[item]
                for need in option.needs:
                    brings |= implied[need]
                common &= brings
            if common != implied[item]:
                implied[item] = common
                for user in users[item]:
                    if user.item not in queued:
                        queued.add(user.item)
                        queue.append(user.item)
        return implied
