"""What shared cost comes down to: a catalog of items, whose options cost something and need more.

A plan picks one option for the root and for each item that a picked option needs, without a cycle.
All costs here are integers.
"""

from collections.abc import Iterator
from functools import partial
from heapq import heapify, heappop, heappush
from typing import TypeAlias

import attrs

from andor.support.limits import Budget
from andor.support.walks import components, reached

ROOT = -1  # the item above the start; it has one option, and nothing needs it


@attrs.define(eq=False)
class Option:
    """One way to get ``item``. Its ``number`` stays the same however it is simplified."""

    number: int
    item: int
    cost: int
    needs: set[int]


Catalog: TypeAlias = dict[int, list[Option]]
Plan: TypeAlias = dict[int, Option]


def users_of(catalog: Catalog, budget: Budget) -> dict[int, list[Option]]:
    """Return the options that need each item."""
    users: dict[int, list[Option]] = {item: [] for item in budget.paced(catalog)}
    for options in catalog.values():
        for option in options:
            budget.check()
            for need in option.needs:
                users[need].append(option)
    return users


def cheapest_trees(catalog: Catalog, budget: Budget) -> tuple[Plan, dict[int, int]]:
    """Plan every item that can be had as if nothing were shared, needs first.

    Also return a price for each item, which its plan does not exceed.
    """
    users = users_of(catalog, budget)
    missing = {}
    heap = []
    ceiling = 0  # paying at each use could grow exponentially with depth
    for options in catalog.values():
        for option in options:
            budget.check()
            ceiling += abs(option.cost)
            missing[option] = len(option.needs)
            if not option.needs:
                heap.append((max(option.cost, 0), option.number, option))
    heapify(heap)
    plan: Plan = {}
    price: dict[int, int] = {}
    while heap:
        budget.check()
        value, _, option = heappop(heap)
        if option.item in plan:
            continue
        plan[option.item], price[option.item] = option, value
        for user in users[option.item]:
            missing[user] -= 1
            if not missing[user] and user.item not in plan:
                value = max(user.cost, 0) + sum([price[need] for need in user.needs])
                heappush(heap, (min(value, ceiling), user.number, user))
    return plan, price


def attainable(catalog: Catalog, budget: Budget) -> Catalog:
    """Return a catalog without the items that cannot be had and the options that need them."""
    items = set(cheapest_trees(catalog, budget)[0])
    return {item: [o for o in catalog[item] if o.needs <= items] for item in budget.paced(items)}


def needs_of(catalog: Catalog, item: int) -> Iterator[int]:
    """Yield what each option of an item needs."""
    return (need for option in catalog[item] for need in option.needs)


def component_of(catalog: Catalog, budget: Budget) -> dict[int, int]:
    """Name the strongly connected component of each item that the root reaches, needs first."""
    found = components([ROOT], partial(needs_of, catalog), budget.check)
    return {item: component[0] for component in found for item in component}


def rewarding(catalog: Catalog, budget: Budget) -> set[int]:
    """Return the items with a negative cost at or below them: needing one may be an advantage."""
    found = {
        item
        for item, options in budget.paced(catalog.items())
        for option in options
        if option.cost < 0 and item != ROOT
    }
    users = users_of(catalog, budget) if found else {}
    return set(reached(found, lambda item: [user.item for user in users[item]], budget.check))


def used_by(plan: Plan, budget: Budget) -> Plan:
    """Return the part of a plan that the root reaches."""
    return {
        item: plan[item] for item in reached([ROOT], lambda item: plan[item].needs, budget.check)
    }


def cost_of(plan: Plan) -> int:
    """Return what the options of a plan cost together."""
    return sum([option.cost for option in plan.values()])


def floor_of(catalog: Catalog, budget: Budget) -> int:
    """Return a plain lower bound: the root's cost, and every negative cost that could be had."""
    floor = catalog[ROOT][0].cost
    for item, options in budget.paced(catalog.items()):
        if item != ROOT:
            floor += min([0, *[option.cost for option in options]])
    return floor
